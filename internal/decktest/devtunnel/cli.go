package devtunnel

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxCalls = 500
	banner   = "Welcome to dev tunnels!\nCLI version: 1.0.1435+stand-in\n\nBy using the software, you agree to\n  - the dev tunnels License Terms\n"
	// Token is printed wherever the real CLI might print a credential, for tests to look for in logs.
	Token = "stand-in-credential-0000000000000000000000" //nolint:gosec // made up
)

// object is a JSON object in a reply.
type object = map[string]any

// refusal is an error message and the exit status that goes with it.
type refusal struct {
	text string
	exit int
}

// command is one run of the CLI.
type command struct {
	*StandIn
	stdout, stderr io.Writer
	// verb is one word or two, such as "port create".
	verb, id string
	flags    map[string]string
}

// Main runs the CLI on the state in dir, and returns its exit status.
func Main(dir string, args []string, stdout, stderr io.Writer) int {
	c := &command{StandIn: &StandIn{dir: dir}, stdout: stdout, stderr: stderr, flags: map[string]string{}}
	refused := c.parse(args)
	if refused == nil {
		refused = c.run(strings.Join(args, " "))
	}
	if refused == nil {
		return 0
	}
	say(stderr, refused.text)
	return refused.exit
}

func (c *command) parse(args []string) *refusal {
	valued := []string{"-p", "--protocol", "--host-header", "--origin-header"}
	switches := []string{"--json", "--nologo", "--anonymous", "--force", "-a", "-g", "-d", "-v"}
	var words []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(valued, arg) && i+1 < len(args):
			i++
			c.flags[arg] = args[i]
		case slices.Contains(switches, arg):
			c.flags[arg] = "true"
		case strings.HasPrefix(arg, "-"):
			return &refusal{fmt.Sprintf("Unrecognized command or argument '%s'.", arg), 1}
		default:
			words = append(words, arg)
		}
	}
	length := min(1, len(words))
	if len(words) > 1 && slices.Contains([]string{"user", "port", "access"}, words[0]) {
		length = 2
	}
	c.verb, c.id = strings.Join(words[:length], " "), strings.Join(words[length:], " ")
	return nil
}

func (c *command) has(flag string) bool { return c.flags[flag] != "" }

func (c *command) portNumber() int {
	number, _ := strconv.Atoi(c.flags["-p"])
	return number
}

func (c *command) run(call string) (refused *refusal) {
	if c.verb == "host" || c.verb == "user login" {
		alive, err := c.lock(aliveFile(os.Getpid()))
		if err != nil {
			return &refusal{err.Error(), 1}
		}
		defer alive.Close()
	}
	var reply any
	err := c.Change(func(state *State) {
		state.Calls = append(state.Calls[max(0, len(state.Calls)-maxCalls+1):], call)
		if !state.Welcomed && !c.has("--nologo") {
			state.Welcomed = true
			say(c.stdout, banner)
		}
		reply, refused = c.answer(state)
	})
	switch {
	case err != nil:
		return &refusal{err.Error(), 1}
	case refused != nil:
		return refused
	case c.verb == "host":
		return c.host()
	case c.verb == "user login":
		return c.logIn()
	}
	if text, isText := reply.(string); isText {
		say(c.stdout, text)
		return nil
	}
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(reply)
	return nil
}

func (c *command) answer(state *State) (any, *refusal) {
	switch {
	case c.verb == "user show":
		return c.showUser(state.Login), nil
	case c.verb == "user login":
		return nil, nil
	case state.Login == LoggedOut && c.verb == "create":
		return nil, &refusal{"Tunnel service error: Request not permitted. Unauthorized tunnel creation access: Anonymous does not have 'create' access scope for The default tunnel domain.", 1}
	case state.Login == LoggedOut:
		return nil, &refusal{"Login required.", 3}
	case state.Login == Expired:
		return nil, &refusal{"Login token expired.", 0}
	case state.Fault == Unauthorized:
		return nil, &refusal{"Tunnel service response status code: Unauthorized", 3}
	}
	return c.manage(state)
}

func (c *command) showUser(login Login) any {
	status := map[Login]string{LoggedIn: "Logged in", LoggedOut: "Not logged in", Expired: "Login token expired"}[login]
	switch {
	case c.has("-v"):
		return status + ". Token: " + Token
	case c.has("--json"):
		return object{"status": status}
	case login == LoggedIn:
		return "Logged in as owner using GitHub."
	}
	return status + "."
}

func (c *command) logIn() *refusal {
	if c.has("-d") {
		say(c.stdout, "Browse to https://github.com/login/device and enter the code: ABCD-1234")
	}
	say(c.stderr, "Token: "+Token)
	for {
		state, err := c.State()
		if err == nil && !state.LoginHangs {
			if err = c.Change(func(state *State) { state.Login = LoggedIn }); err == nil {
				say(c.stdout, "Logged in as owner using GitHub.")
				return nil
			}
		}
		if err != nil {
			return &refusal{err.Error(), 1}
		}
		time.Sleep(pollEvery)
	}
}

func say(w io.Writer, text string) { _, _ = fmt.Fprintln(w, text) }
