package main

import (
	"net/http"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

type rmCommand struct{ sessionArgument }

func (c rmCommand) Run(i *invocation) error {
	session, err := i.daemon().Session(i, c.Session)
	if err == nil {
		err = i.daemon().Delete(i, session.ID)
	}
	if err != nil {
		return err
	}
	if kept, err := i.daemon().Session(i, session.ID); err == nil && kept.Outage != nil {
		return i.print(map[string]string{"id": session.ID, "pending": string(kept.Outage.Pending)},
			kept.Outage.Error+" "+session.Name+" will be deleted when it is back.")
	}
	text := "Deleted " + session.Name + "."
	worktrees, _ := client.Call[[]api.Worktree](i, i.daemon(), http.MethodGet, "/worktrees", nil) // only for a hint
	if slices.ContainsFunc(worktrees, func(w api.Worktree) bool { return strings.HasPrefix(session.Cwd+"/", w.Path+"/") }) {
		text += " Its worktree is kept if it holds any work; see `agentdeck worktree ls`."
	}
	return i.print(map[string]string{"id": session.ID}, text)
}
