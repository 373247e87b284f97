package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/catalog"
)

// plainKind stands in for an agent's id when a command is no agent that the deck knows.
const plainKind = "-"

// plain reads a command's screen as a shell's, except that its being in the foreground is no sign of work.
type plain struct{ agent.Adapter }

func (p plain) Launch(_ context.Context, _ *hosts.Host, request agent.LaunchRequest) agent.Launch {
	return agent.Launch{Argv: []string{request.Program}}
}

func (p plain) Refine(ctx context.Context, host *hosts.Host, process agent.Process, reading *agent.Reading) {
	p.Adapter.Refine(ctx, host, process, reading)
	// It may never print anything.
	if reading.State == api.StateWorking || reading.State == api.StateStarting && time.Since(process.Started) > time.Second {
		*reading = agent.Reading{State: api.StateIdle, Composer: true}
	}
}

// offer is something that can be started on a machine: a built-in agent, a host's agent or a profile.
type offer struct {
	machine  *machine
	id, name string
	// kind is the built-in agent that it runs, or plainKind.
	kind    string
	adapter agent.Adapter
	// At most one of these is set.
	listed  *catalog.HostAgent
	profile *catalog.Profile
}

func (m *Manager) adapterOfKind(kind string) agent.Adapter {
	adapter, _ := m.adapter(kind)
	if kind == plainKind {
		return plain{adapter}
	}
	return adapter
}

func (mc *machine) offer(id, name, kind string) offer {
	o := offer{machine: mc, id: id, name: name, kind: cmp.Or(kind, plainKind)}
	if o.adapter = mc.m.adapterOfKind(o.kind); name == "" && kind == strings.ToLower(id) {
		o.name = o.adapter.Info().Name
	}
	o.name = cmp.Or(o.name, id)
	return o
}

// offers lists what the machine can start. A profile hides a built-in agent with its id,
// so that an agent added in a later version can't change what an owner's id runs.
func (mc *machine) offers(contents catalog.Contents) (offers []offer) {
	if mc.remote() {
		for _, listed := range mc.way.Load().entry.Agents {
			o := mc.offer(listed.ID, listed.Name, listed.Agent)
			o.listed = &listed
			offers = append(offers, o)
		}
		return offers
	}
	for _, adapter := range mc.m.options.Adapters {
		id := adapter.Info().ID
		if !slices.ContainsFunc(contents.Profiles, func(profile catalog.Profile) bool { return profile.ID == id }) {
			offers = append(offers, mc.offer(id, "", id))
		}
	}
	for _, profile := range contents.Profiles {
		o := mc.offer(profile.ID, profile.Name, profile.Agent)
		o.profile = &profile
		offers = append(offers, o)
	}
	return offers
}

func (m *Manager) findMachine(id string, contents catalog.Contents) (*machine, error) {
	ids := []string{api.LocalHost}
	for _, entry := range contents.Hosts {
		ids = append(ids, entry.ID)
	}
	if id != "" && !slices.Contains(ids, id) {
		return nil, api.Errorf(api.CodeBadRequest, "There is no host %q; choose one of %s%s.", clip(id, 40), strings.Join(ids, ", "), orCorrect(contents))
	}
	return m.machine(id), nil
}

// orCorrect points at a broken file, which may be why something isn't found.
func orCorrect(contents catalog.Contents) string {
	if len(contents.Mistakes) == 0 {
		return ""
	}
	return ", or correct " + contents.Mistakes[0].Error()
}

func (m *Manager) findOffer(host, id string) (offer, error) {
	contents := m.readCatalog()
	mc, err := m.findMachine(host, contents)
	if err != nil {
		return offer{}, err
	}
	var ids []string
	for _, o := range mc.offers(contents) {
		if o.id == id {
			return o, nil
		}
		ids = append(ids, o.id)
	}
	if len(ids) == 0 {
		return offer{}, api.Errorf(api.CodeBadRequest, "The host %s lists no agents; add them to %s.", mc.id, catalog.HostsFile)
	}
	return offer{}, api.Errorf(api.CodeBadRequest, "There is no agent %q; choose one of %s%s.", clip(id, 40), strings.Join(ids, ", "), orCorrect(contents))
}

// CheckOffered says why this agent or profile can't be asked for on this host. It doesn't try the host.
func (m *Manager) CheckOffered(host, id string) error {
	_, err := m.findOffer(host, id)
	return err
}

func (o offer) picker() bool {
	if o.listed != nil {
		return len(o.listed.Resume) > 0
	}
	return o.profile == nil && o.adapter.Info().Picker
}

func (o offer) choice() api.Agent {
	_, chat := o.adapter.(agent.Logger)
	choice := api.Agent{ID: o.id, Name: o.name, Chat: chat, Picker: o.picker()}
	if p := o.profile; p != nil {
		choice.Profile, choice.Description, choice.Cwd = true, p.Description, p.Cwd
	}
	return choice
}

func (o offer) findProgram(ctx context.Context) (string, error) {
	host, info := o.machine.host(), o.adapter.Info()
	program, shown, remedy := info.Program, info.Program, info.Remedy
	switch {
	case o.listed != nil:
		program, remedy = o.listed.Program(host), "install it there, or give its path as \"command\" in "+catalog.HostsFile
		shown = "on " + o.machine.id
	case o.profile != nil:
		program, remedy = o.profileProgram(o.profile.Command[0]), "correct its command in "+catalog.ProfilesFile
		shown = o.profile.Command[0]
	}
	found, err := host.LookPath(ctx, program)
	if err != nil && !unreachable(err) {
		return "", api.Errorf(api.CodeUnavailable, "%s (%s) was not found; %s.", o.name, shown, remedy)
	}
	return found, o.machine.explain(err)
}

// launch returns the command. A host's agent and a profile's get the built-in agent's arguments after their own.
func (o offer) launch(ctx context.Context, home string, request agent.LaunchRequest) (launch agent.Launch, err error) {
	if request.Program, err = o.findProgram(ctx); err != nil {
		return launch, err
	}
	info := o.adapter.Info()
	launch = o.adapter.Launch(ctx, info.AtHome(o.machine.host(), home), request)
	var own []string
	added := launch.Argv[1:]
	switch {
	case o.listed != nil && request.Pick:
		if own = o.listed.Resume; info.Picker {
			// In place of the adapter's own word for its picker.
			added = added[1:]
		}
	case o.profile != nil:
		if own = o.profile.Command[1:]; len(own) > 0 && request.Conversation == "" && launch.Conversation != "" {
			// The profile's arguments may choose a conversation, and the agent would refuse to be given two.
			added, launch.Conversation = nil, ""
		}
	}
	launch.Argv = slices.Concat(launch.Argv[:1], own, added)
	// An adapter that couldn't ask the host anything leaves options out.
	return launch, o.machine.explain(o.machine.host().Err())
}
