package e2e

import (
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/internal/api"
)

const awkwardConfig = `set -g base-index 1
set -g pane-base-index 1
set -g prefix C-a
set -g detach-on-destroy off
set -g window-size smallest
set -g default-command 'exit 1'
set -s escape-time 77
bind -n x switch-client -t mine
`

func TestForeignSessionsSurviveOnASharedSocket(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	// The scratch TMUX_TMPDIR makes this the scratch machine's default server.
	d.Env["AGENT_DECK_TMUX_SOCKET"] = "default"
	d.must(d.WriteFile(".tmux.conf", awkwardConfig))
	foreign := func(name, tag string) {
		d.MustTmux(t, "new-session", "-d", "-s", name, "cat", ";", "set-option", "-t", "="+name+":", "destroy-unattached", "off")
		if tag != "" {
			d.MustTmux(t, "set-option", "-t", "="+name+":", "@agent_deck_uuid", tag)
		}
	}
	foreign("mine", "")
	d.MustTmux(t, "set-option", "-g", "destroy-unattached", "on")
	serverOptions := d.MustTmux(t, "show-options", "-s", ";", "show-options", "-g", ";", "show-options", "-gw")
	d.start()
	ours, replaced := d.open("shell"), d.open("shell")

	inherited := uuid.NewString()
	foreign("adeck-"+uuid.NewString(), "")
	foreign("adeck-"+uuid.NewString(), ours.id)
	foreign("adeck-"+ours.id+"-copy", ours.id)
	foreign("adeck-notes", "notes")
	foreign("copy", ours.id)
	foreign("adeck-"+inherited, "")
	d.MustTmux(t, "set-option", "-w", "-t", "=adeck-"+inherited+":", "@agent_deck_uuid", inherited)
	// The name of one of ours, taken in the same instant that it ends, with a tag that only a format would see.
	name := replaced.view().Tmux
	d.MustTmux(t, "kill-session", "-t", replaced.pane, ";", "new-session", "-d", "-s", name, "cat", ";",
		"set-option", "-t", replaced.pane, "destroy-unattached", "off", ";", "set-option", "-w", "-t", replaced.pane, "@agent_deck_uuid", replaced.id)
	others := func() string {
		var state strings.Builder
		for pane := range strings.Lines(d.MustTmux(t, "list-panes", "-a", "-f", "#{==:#{pane_start_command},cat}", "-F",
			"#{pane_id} #{session_name} #{pane_pid} #{window_width} #{session_last_attached} #{@agent_deck_name}")) {
			id, _, _ := strings.Cut(pane, " ")
			state.WriteString(pane + strings.TrimSpace(d.MustTmux(t, "capture-pane", "-p", "-t", id)))
		}
		return state.String()
	}
	before := others()

	for _, s := range []*session{replaced, ours} {
		_, _ = d.try("send", s.id, "echo xxx$((1+1))")
		if s == ours {
			s.awaitScreen("xxx2")
			viewer := s.watch(80, 24)
			viewer.typeKeys("\x01n\x01)\x02)x\x05\x15echo viewer$((2+2))\r")
			viewer.awaitOutput("viewer4")
		}
		for _, args := range [][]string{{"rename", s.id, "renamed"}, {"interrupt", s.id}, {"screen", s.id}} {
			_, _ = d.try(args...)
		}
		d.crashAndRestart()
		d.run("stop", s.id)
		d.run("rm", s.id)
	}
	d.crashAndRestart()

	if sessions := runJSON[[]api.Session](d, "ls"); len(sessions) != 0 {
		t.Errorf("adopted %+v", sessions)
	}
	if after := others(); after != before || strings.Count(after, "\n") != 8 {
		t.Errorf("the foreign sessions were\n%s\nand are\n%s", before, after)
	}
	if after := d.MustTmux(t, "show-options", "-s", ";", "show-options", "-g", ";", "show-options", "-gw"); after != serverOptions {
		t.Error("a server-wide option changed")
	}
}
