package worktree

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Check lists a worktree's work and its conflicts. It changes nothing.
func (m *Manager) Check(ctx context.Context, reference string) (api.WorktreeCheck, error) {
	_, _, w, err := m.open(ctx, reference)
	if err != nil {
		return api.WorktreeCheck{}, err
	}
	return w.Check(ctx)
}

// Merge merges a worktree into its base. The worktree stays, and its session can go on.
func (m *Manager) Merge(ctx context.Context, reference string, request api.WorktreeMerge) (api.Merged, error) {
	const longestMessage = 10_000
	if len(request.Message) > longestMessage || strings.Contains(request.Message, "\x00") {
		return api.Merged{}, api.Errorf(api.CodeBadRequest, "A commit message must be text of at most %d bytes.", longestMessage)
	}
	review, r, w, err := m.open(ctx, reference)
	if err != nil {
		return api.Merged{}, err
	}
	done, err := m.takeTurn(ctx, r)
	if err != nil {
		return api.Merged{}, err
	}
	defer done()
	defer m.announce()
	commit, err := w.Merge(ctx, request.Version, cmp.Or(strings.TrimSpace(request.Message), review.Name))
	return api.Merged{Commit: commit}, err
}

// Resolve queues a message that asks the worktree's agent to resolve its conflicts.
func (m *Manager) Resolve(ctx context.Context, reference string) (api.Delivery, error) {
	review, r, w, err := m.open(ctx, reference)
	if err != nil {
		return api.Delivery{}, err
	}
	s := m.Sessions.Get(review.Session)
	// A shell would run the request.
	if s == nil || !s.View().Chat {
		return api.Delivery{}, api.Errorf(api.CodeConflict, "No agent with a chat works in this worktree; start one in %s.", r.Path)
	}
	check, err := w.Check(ctx)
	if err != nil {
		return api.Delivery{}, err
	}
	if check.State != api.MergeConflicts {
		return api.Delivery{}, api.Errorf(api.CodeConflict, "There are no conflicts to resolve.")
	}
	return s.Send(api.NewMessage{Text: resolveRequest(r.Base, check.Conflicts)}, "")
}

// resolveRequest is sent as the owner's words, so names that someone else chose are quoted.
func resolveRequest(base string, conflicts api.Names) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Your work in this worktree conflicts with the branch %q in these files:\n", base)
	for _, name := range conflicts.First {
		fmt.Fprintf(&text, "- %q\n", name)
	}
	if more := conflicts.Total - len(conflicts.First); more > 0 {
		fmt.Fprintf(&text, "- and %d more\n", more)
	}
	fmt.Fprintf(&text, "\nCommit your work, merge %q into your branch, resolve the conflicts so that the intent of both sides is kept, "+
		"and commit the merge. Stay in this worktree, and leave %[1]q itself alone.", base)
	return text.String()
}
