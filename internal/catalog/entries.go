package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Host is an entry of hosts.json.
type Host struct {
	ID, Name string
	SSH      []string
	// DefaultCwd is an absolute path, one that starts with ~, or empty for the remote home.
	DefaultCwd string
	Agents     []HostAgent
}

// HostAgent is an agent that a host offers.
type HostAgent struct {
	ID, Name string
	// Agent is the built-in agent whose screens and logs it has, or empty for a plain terminal.
	Agent string
	// Command is one program. If it is empty, the agent's usual one is looked for.
	Command string
	// Resume is the arguments that open the agent's picker of earlier conversations.
	Resume []string
}

// Profile is an entry of profiles.json: a command on this computer.
type Profile struct {
	ID, Name, Description string
	Command, KillCommand  []string
	Cwd                   string
	// Agent is as in HostAgent, and Home is where that agent's logs are, if not in the owner's home.
	Agent, Home string
}

func readHost(o *object) Host {
	host := Host{ID: o.id(), Name: o.label("name"), SSH: o.words("ssh"), DefaultCwd: o.text("defaultCwd")}
	host.Name = cmp.Or(host.Name, host.ID)
	if host.ID == api.LocalHost {
		o.refuse("id", `the id "local" stands for this computer; choose another`)
	}
	if !isRooted(host.DefaultCwd) {
		host.DefaultCwd = ""
	}
	host.Agents = readList(o.document, o.take("agents"), `"agents"`, readHostAgent)
	o.checkFields()
	if _, err := hosts.Local(nil).Remote(hosts.RemoteOptions{SSH: host.SSH}); err != nil {
		o.refuse("ssh", `"ssh" can't be used: %v`, err)
	}
	return host
}

func readHostAgent(o *object) HostAgent {
	entry := HostAgent{ID: o.id(), Name: o.label("name"), Command: o.text("command"), Resume: o.words("resume")}
	entry.Agent = o.agent(entry.ID)
	o.checkFields()
	if strings.Contains(entry.Command, " -") {
		o.refuse("command", `"command" must be one program, with no arguments; put those in a script on the host`)
	}
	return entry
}

func readProfile(o *object) Profile {
	profile := Profile{
		ID: o.id(), Name: o.label("name"), Description: o.label("description"),
		Command: o.words("command"), KillCommand: o.words("killCommand"), Cwd: o.text("cwd"), Home: o.text("home"),
	}
	profile.Name, profile.Agent = cmp.Or(profile.Name, profile.ID), o.agent(profile.ID)
	o.checkFields()
	if len(profile.Command) == 0 || profile.Command[0] == "" {
		o.refuse("command", `"command" must name a program, as in ["htop"]`)
	}
	if len(profile.KillCommand) > 0 && profile.KillCommand[0] == "" {
		o.refuse("killCommand", `"killCommand" must start with a program`)
	}
	if profile.Cwd != "" && !isRooted(profile.Cwd) {
		o.refuse("cwd", `"cwd" must start with / or ~/`)
	}
	if profile.Home != "" && !isRooted(profile.Home) {
		o.refuse("home", `"home" must start with / or ~/`)
	}
	if profile.Home != "" && profile.Agent == "" {
		o.refuse("home", `"home" says where an agent's logs are, so it needs "agent" too`)
	}
	return profile
}

func isRooted(folder string) bool {
	return path.IsAbs(folder) || folder == "~" || strings.HasPrefix(folder, "~/")
}

// agent returns the built-in agent that an entry names, or else the one that has its id.
func (o *object) agent(id string) string {
	named := o.text("agent")
	if known := strings.ToLower(cmp.Or(named, id)); slices.Contains(o.agents, known) {
		return known
	}
	if named != "" {
		o.refuse("agent", `"agent" must be one of %s`, strings.Join(o.agents, ", "))
	}
	return ""
}

// Program returns the name or path to look for on a host that has connected.
func (a HostAgent) Program(host *hosts.Host) string {
	if a.Command == "" && a.Agent == "shell" {
		return cmp.Or(host.Getenv("SHELL"), "/bin/sh")
	}
	return cmp.Or(a.Command, a.Agent, a.ID)
}
