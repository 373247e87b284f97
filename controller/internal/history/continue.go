package history

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Status returns a conversation, and whether it can be continued.
func (h *History) Status(ctx context.Context, id string) (api.ConversationStatus, error) {
	e, err := h.find(ctx, id)
	if err != nil {
		return api.ConversationStatus{}, err
	}
	summary := e.summary(ctx)
	if summary.hidden {
		return api.ConversationStatus{}, errNotFound
	}
	status := api.ConversationStatus{
		Conversation: h.row(e, summary), ReadOnly: h.whyReadOnly(ctx, e, summary), Picker: e.historian.Info().ResumesByPicker,
	}
	if holder := h.options.Sessions.Holder(id); holder == nil || holder.View().Exit != nil {
		if occupier, ok := e.historian.(agent.Occupier); ok && occupier.Occupied(ctx, e.host, id) {
			status.Outside = true
			status.ReadOnly = fmt.Sprintf("It is open in %s outside the deck. Quit it there to continue here.", e.historian.Info().Name)
		}
	}
	return status, nil
}

func (h *History) whyReadOnly(ctx context.Context, e *entry, summary summary) string {
	info := e.historian.Info()
	_, runs := e.historian.(agent.Adapter)
	switch {
	case e.Copy != nil:
		return "This is a copy from an export, so it can only be read."
	case !runs:
		return fmt.Sprintf("%s conversations can only be read.", info.Name)
	case summary.problem != "":
		return summary.problem
	case summary.cwd == "" && !info.ResumesByPicker:
		return "Its log doesn't say which folder it was in."
	}
	if _, err := h.options.Host.LookPath(ctx, info.Program); err != nil {
		return fmt.Sprintf("%s was not found; %s.", info.Name, info.Remedy)
	}
	switch _, err := h.options.Host.ResolveFolder(ctx, summary.cwd); {
	case errors.Is(err, hosts.ErrOutsideHome):
		return "Its folder is outside your home folder, where the deck starts no session."
	case err != nil:
		return "Its folder has gone, or can't be entered."
	}
	return ""
}

// Continue returns the session that has the conversation, or else starts one on it in its own folder.
func (h *History) Continue(ctx context.Context, id string) (s *session.Session, created bool, err error) {
	if holder := h.options.Sessions.Holder(id); holder != nil {
		return holder, false, nil
	}
	e, err := h.find(ctx, id)
	if err != nil {
		return nil, false, err
	}
	summary := e.summary(ctx)
	if summary.hidden {
		return nil, false, errNotFound
	}
	if reason := h.whyReadOnly(ctx, e, summary); reason != "" {
		return nil, false, api.Errorf(api.CodeConflict, "%s", reason)
	}
	return h.options.Sessions.Continue(ctx, session.Past{
		Agent: e.historian.Info().ID, Cwd: summary.cwd, Title: summary.title, Home: e.home, Conversation: e.ID, Log: e.Path,
	})
}
