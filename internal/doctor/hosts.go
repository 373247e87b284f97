package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/internal/catalog"
	"github.com/agentdeck/agentdeck/tmux"
)

// checkCatalog reports the mistakes in hosts.json and profiles.json, and tries every host.
func (e *examination) checkCatalog(ctx context.Context) (findings []Finding) {
	contents := catalog.New(e.settings.DataDir, agents.IDs(), nil).Read()
	for _, mistake := range contents.Mistakes {
		findings = append(findings, found(strings.TrimSuffix(mistake.File, ".json"), Failed, mistake.Error()+".",
			"Correct the file. Its last good version is in use until then.")...)
	}
	if count := len(contents.Profiles); count > 0 {
		findings = append(findings, passed("profiles", "%s has %d.", catalog.ProfilesFile, count)...)
	}
	tried := make([][]Finding, len(contents.Hosts))
	var workers sync.WaitGroup
	for i, entry := range contents.Hosts {
		workers.Go(func() { tried[i] = e.checkHost(ctx, entry) })
	}
	workers.Wait()
	return slices.Concat(findings, slices.Concat(tried...))
}

// checkHost only warns, since a host may just be switched off.
func (e *examination) checkHost(ctx context.Context, entry catalog.Host) (findings []Finding) {
	host, err := e.host.Remote(hosts.RemoteOptions{ID: entry.ID, SSH: entry.SSH})
	if err == nil {
		defer host.Disconnect()
		err = host.Connect(ctx)
	}
	if err != nil {
		detail := "it did not answer in time"
		if down, ok := errors.AsType[*hosts.UnreachableError](err); ok {
			detail = strings.Join(strings.Fields(cmp.Or(down.Detail, down.Reason)), " ")
		}
		return found("hosts", Warning, fmt.Sprintf("%s can't be reached: %s", entry.ID, detail), "Run its ssh command in a terminal. It must log in without asking anything.")
	}
	if _, err := tmux.New(ctx, host, tmux.Options{}); err != nil {
		findings = explained("hosts", Warning, entry.ID+": "+err.Error())
	}
	for _, offered := range entry.Agents {
		program := offered.Program(host)
		if _, err := host.LookPath(ctx, program); err != nil {
			findings = append(findings, found("hosts", Warning, fmt.Sprintf("%s was not found on %s.", program, entry.ID),
				`Install it there, or give its path as "command" in hosts.json.`)...)
		}
	}
	if findings == nil {
		return passed("hosts", "%s answers, and has tmux and its agents.", entry.ID)
	}
	return findings
}
