package e2e

import (
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

// session is a test's handle on one agent.
type session struct {
	*deck
	id string
	// path is its route, and pane its tmux target.
	path, pane string
}

func (s *session) view() api.Session {
	s.t.Helper()
	return call[api.Session](s.deck, http.MethodGet, s.path, nil)
}

func (s *session) await(what string, condition func(api.Session) bool) (view api.Session) {
	s.t.Helper()
	s.eventually(what, func() bool {
		view = s.view()
		return condition(view)
	})
	return view
}

func (s *session) awaitState(state api.State) api.Session {
	s.t.Helper()
	return s.await("state "+string(state), func(view api.Session) bool { return view.State == state })
}

// awaitPrompt returns the first prompt whose question or detail has these words.
func (s *session) awaitPrompt(words string) *api.Prompt {
	s.t.Helper()
	return s.await("a prompt about "+words, func(view api.Session) bool {
		return view.Prompt != nil && strings.Contains(view.Prompt.Question+view.Prompt.Detail, words)
	}).Prompt
}

// choose answers with the option whose label starts with these words.
func (s *session) choose(prompt *api.Prompt, label, text string) {
	s.t.Helper()
	option := slices.IndexFunc(prompt.Options, func(option api.Option) bool { return strings.HasPrefix(option.Label, label) })
	s.must(s.answer(api.Answer{Prompt: prompt.ID, Options: []int{option}, Text: text}))
}

func (s *session) answer(answer api.Answer) error {
	_, err := s.api.Answer(s.t.Context(), s.id, answer)
	return err
}

// send queues a message and returns its id.
func (s *session) send(text string) string {
	s.t.Helper()
	return call[api.Delivery](s.deck, http.MethodPost, s.path+"/messages", api.NewMessage{Text: text}).ID
}

func (s *session) delivery(id string) api.Delivery {
	s.t.Helper()
	return call[api.Delivery](s.deck, http.MethodGet, s.path+"/messages/"+id, nil)
}

func (s *session) awaitDelivery(id string, state api.DeliveryState) {
	s.t.Helper()
	s.eventually("a message to be "+string(state), func() bool { return s.delivery(id).State == state })
}

func (s *session) chat() api.Chat {
	s.t.Helper()
	return call[api.Chat](s.deck, http.MethodGet, s.path+"/chat", nil)
}

// said returns the whole chat's texts in one role, trimmed.
func (s *session) said(role api.Role) (texts []string) {
	s.t.Helper()
	messages, err := s.api.Messages(s.t.Context(), s.id, math.MaxInt)
	s.must(err)
	for _, message := range messages {
		if message.Role == role {
			texts = append(texts, strings.TrimSpace(message.Text))
		}
	}
	return texts
}

// awaitReply waits until the agent has said this and is idle.
func (s *session) awaitReply(text string) {
	s.t.Helper()
	s.eventually("the reply "+text, func() bool { return slices.Contains(s.said(api.RoleAssistant), text) })
	s.awaitState(api.StateIdle)
}

// converse has the agent say this, and waits for it.
func (s *session) converse(text string) {
	s.t.Helper()
	s.send("say: " + text)
	s.awaitReply(text)
}

func (s *session) wantSaid(role api.Role, want ...string) {
	s.t.Helper()
	if got := s.said(role); !slices.Equal(got, want) {
		s.t.Errorf("%s said\n%q, want\n%q", role, got, want)
	}
}

func (s *session) screen() string {
	s.t.Helper()
	return call[api.Screen](s.deck, http.MethodGet, s.path+"/screen", nil).Text
}

func (s *session) awaitScreen(text string) {
	s.t.Helper()
	s.eventually("the screen to show "+text, func() bool { return strings.Contains(s.screen(), text) })
}

// desk presses keys as someone at the computer would, behind the daemon's back.
func (s *session) desk(keys ...string) {
	s.t.Helper()
	s.MustTmux(s.t, append([]string{"send-keys", "-t", s.pane}, keys...)...)
}

// deskOn presses keys on a menu that takes them. Claude Code ignores them at first, which the daemon's own keys wait out.
func (s *session) deskOn(prompt *api.Prompt, keys ...string) {
	s.t.Helper()
	for _, key := range []api.Key{api.KeyDown, api.KeyUp} {
		s.must(s.answer(api.Answer{Prompt: prompt.ID, Key: key}))
	}
	s.desk(keys...)
}

// format asks tmux about the pane in front.
func (s *session) format(format string) string {
	s.t.Helper()
	return strings.TrimSpace(s.MustTmux(s.t, "display-message", "-p", "-t", s.pane, format))
}
