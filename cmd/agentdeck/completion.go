package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish. Load it with: source <(agentdeck completion bash)"`
}

// Each script asks the complete command, and quotes its answers, since an agent can choose a session's name.
// With no answer, the shell completes file names.
var completionScripts = map[string]string{
	"bash": `_agentdeck() {
	local word
	COMPREPLY=()
	while IFS= read -r word; do
		COMPREPLY+=("$(printf %q "$word")")
	done < <(agentdeck complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _agentdeck agentdeck`,
	"zsh": `_agentdeck() {
	local -a found
	found=(${(f)"$(agentdeck complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#found )); then compadd -a found; else _files; fi
}
compdef _agentdeck agentdeck`,
	"fish": `function __agentdeck_complete
	agentdeck complete -- (commandline -opc)[2..] (commandline -ct | string collect --allow-empty) 2>/dev/null | string match -er .
	or __fish_complete_path (commandline -ct)
end
complete -c agentdeck -f -a '(__agentdeck_complete)'`,
}

func (c completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

// completeCommand prints what the last of its words could become, one to a line.
type completeCommand struct {
	Words []string `arg:"" optional:""`
}

func (c completeCommand) Run(i *invocation, parsed *kong.Context) error {
	words := c.Words
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	// bash passes a word as it was typed.
	partial := strings.ReplaceAll(words[len(words)-1], `\`, "")
	found := slices.DeleteFunc(i.candidates(parsed.Model.Node, words[:len(words)-1], partial), func(word string) bool {
		return !strings.HasPrefix(word, partial)
	})
	return i.print(found, strings.Join(found, "\n"))
}

func (i *invocation) candidates(command *kong.Node, before []string, partial string) (found []string) {
	var wanted *kong.Value
	var arguments int
	for _, word := range before {
		child := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == word })
		switch {
		case wanted != nil:
			wanted = nil
		case strings.HasPrefix(word, "-"):
			for _, flag := range flagsOf(command) {
				if word == "--"+flag.Name && !flag.IsBool() {
					wanted = flag.Value
				}
			}
		case child >= 0:
			command = command.Children[child]
		default:
			arguments++
		}
	}
	switch {
	case wanted != nil:
		return i.valuesOf(wanted)
	case strings.HasPrefix(partial, "-"):
		for _, flag := range flagsOf(command) {
			found = append(found, "--"+flag.Name)
		}
	case arguments < len(command.Positional):
		return i.valuesOf(command.Positional[arguments])
	default:
		for _, child := range command.Children {
			if !child.Hidden {
				found = append(found, child.Name)
			}
		}
	}
	return found
}

func flagsOf(command *kong.Node) []*kong.Flag {
	if command.DefaultCmd != nil {
		command = command.DefaultCmd
	}
	return slices.Concat(command.AllFlags(true)...)
}

// valuesOf has nothing to offer while the daemon is down.
func (i *invocation) valuesOf(value *kong.Value) (found []string) {
	switch {
	case value.Enum != "":
		return value.EnumSlice()
	case value.Name == "session":
		sessions, _ := client.Call[[]api.Session](i, i.daemon(), http.MethodGet, "/sessions", nil)
		for _, session := range sessions {
			found = append(found, session.Name)
		}
	case value.Name == "agent":
		for _, agent := range i.choices().Agents {
			found = append(found, agent.ID)
		}
	case value.Name == "host":
		for _, host := range i.choices().Hosts {
			found = append(found, host.ID)
		}
	}
	return found
}

func (i *invocation) choices() api.Choices {
	choices, _ := client.Call[api.Choices](i, i.daemon(), http.MethodGet, "/choices", nil)
	return choices
}
