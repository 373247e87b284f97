package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/decktest"
)

func (d *deck) handle(view api.Session) *session {
	return &session{deck: d, id: view.ID, path: client.SessionPath(view.ID), pane: "=" + view.Tmux + ":"}
}

func TestAProfileRunsItsArgvWithNoShellAndItsKillCommandFirst(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	d.must(d.WriteFile("bin/show", "#!/bin/sh\necho $$ >pid; printf '[%s]' \"$@\"; exec cat\n"))
	d.must(d.WriteFile("bin/clear-up", "#!/bin/sh\nkill -0 $(cat pid) && echo $AGENT_DECK_SESSION >cleared; exit 1\n"))
	d.writeData("profiles.json", []entry{{
		"id": "show", "name": "Show", "description": "Prints its words", "cwd": "~/project",
		"command": []string{"~/bin/show", "$(touch ran)", "a b;", "*"}, "killCommand": []string{"../bin/clear-up"},
	}})
	offered := call[api.Choices](d, http.MethodGet, "/choices", nil).Agents
	if want := (api.Agent{ID: "show", Name: "Show", Profile: true, Description: "Prints its words", Cwd: "~/project"}); !slices.Contains(offered, want) {
		t.Errorf("offered %+v", offered)
	}
	s := d.handle(runJSON[api.Session](d, "new", "show"))
	s.awaitScreen("[$(touch ran)][a b;][*]")
	view := s.awaitState(api.StateIdle)
	d.run("rm", s.id)
	cleared, _ := os.ReadFile(filepath.Join(d.Project, "cleared"))
	if view.Name != "Show" || d.exists("ran") || string(cleared) != s.id+"\n" || decktest.Running(strconv.Itoa(view.PID)) {
		t.Errorf("the session was %+v, and its killCommand wrote %q", view, cleared)
	}
}

func TestAWrapperProfileHasItsAgentsChatFromAnotherHome(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		d := startDeck(t)
		work := filepath.Join(d.Home, "work")
		d.must(os.Mkdir(work, 0o700))
		for _, name := range []string{".claude", ".claude.json", ".codex"} {
			d.must(os.Rename(filepath.Join(d.Home, name), filepath.Join(work, name)))
		}
		d.must(d.WriteFile("bin/at-work", "#!/bin/sh\nprintenv AGENT_DECK_TOKEN >$HOME/token\nHOME=$HOME/work "+agent+" \"$@\"\n"))
		d.writeData("profiles.json", []entry{{"id": "work", "command": []string{"~/bin/at-work"}, "agent": agent, "home": "~/work"}})
		s := d.open("work")
		s.converse("at work")
		d.run("stop", s.id)
		d.run("resume", s.id)
		s.converse("again")
		s.wantSaid(api.RoleAssistant, "at work", "again")

		token, err := os.ReadFile(filepath.Join(d.Home, "token"))
		d.must(err)
		inside := client.New(d.dataDir, strings.TrimSpace(string(token)))
		_, err = inside.Create(t.Context(), api.NewSession{Agent: "work"})
		wantCode(t, err, api.CodeForbidden)
		_, err = client.Call[[]api.Preset](t.Context(), inside, http.MethodGet, "/presets", nil)
		wantCode(t, err, api.CodeForbidden)
	})
}

func TestAMistakeIsShownWhileTheLastGoodFileStaysInUse(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	d.writeData("profiles.json", []entry{{"id": "cat", "command": []string{"cat"}}})
	d.open("cat")
	if report, _ := d.try("doctor"); !strings.Contains(report, "devbox answers") {
		t.Errorf("doctor said %s", report)
	}
	d.writeData("profiles.json", "[\n  {\"id\": \"cat\",\n   \"comand\": [\"cat\"]}\n]\n")
	const cause = `profiles.json, line 3: there is no field "comand"`
	if mistakes := call[api.Status](d.deck, http.MethodGet, "/status", nil).Mistakes; len(mistakes) != 1 || !strings.HasPrefix(mistakes[0].Error(), cause) {
		t.Errorf("the status has %+v", mistakes)
	}
	if report, err := d.try("doctor"); err == nil || !strings.Contains(report, cause) {
		t.Errorf("doctor said %s", report)
	}
	d.refuses(cause, "new", "dog")
	d.open("cat")
}

func TestPresetsStartOnDemandAndOnceWithTheDaemon(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	add := func(preset api.Preset) api.Preset {
		return call[api.Preset](d.deck, http.MethodPost, "/presets", preset)
	}
	near := add(api.Preset{Name: "near", Agent: "shell", Cwd: d.Project, Enabled: true, AutoStart: true})
	add(api.Preset{Name: "far", Agent: "shell", Host: "devbox", Color: api.ColorTeal, Enabled: true, AutoStart: true})
	off := add(api.Preset{Name: "off", Agent: "shell", AutoStart: true})
	add(api.Preset{Name: "lost", Agent: "shell", Cwd: "~/gone", Enabled: true, AutoStart: true})
	for _, bad := range []api.Preset{{Name: "x", Agent: "rm -rf"}, {Name: "x", Agent: "shell", Color: "url(x)"}, {Agent: "shell"}} {
		_, err := client.Call[api.Preset](t.Context(), d.api, http.MethodPost, "/presets", bad)
		wantCode(t, err, api.CodeBadRequest)
	}
	_, err := client.Call[api.Session](t.Context(), d.api, http.MethodPost, "/presets/"+off.ID+"/start", nil)
	wantCode(t, err, api.CodeConflict)
	s := d.handle(call[api.Session](d.deck, http.MethodPost, "/presets/"+near.ID+"/start", api.PresetStart{Prompt: "touch started"}))
	s.eventually("its first message", func() bool { return d.exists("started") })

	settle := func() {
		d.eventually("the presets to be dealt with", func() bool {
			presets, running := call[[]api.Preset](d.deck, http.MethodGet, "/presets", nil), runJSON[[]api.Session](d.deck, "ls")
			return strings.Contains(presets[3].Problem, "doesn't exist") && len(running) >= 2 &&
				!slices.ContainsFunc(running, func(view api.Session) bool { return view.State != api.StateIdle })
		})
	}
	d.crashAndRestart()
	settle()
	d.reboot()
	settle()
	d.crashAndRestart()
	settle()
	if running := runJSON[[]api.Session](d.deck, "ls"); len(running) != 2 || s.view().Name != "near" {
		t.Errorf("after two restarts and a reboot there are %+v", running)
	}
}

func TestAPresetWaitsForItsHostToStartWithTheDaemon(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	list := func() []api.Preset { return call[[]api.Preset](d.deck, http.MethodGet, "/presets", nil) }
	kept := call[api.Preset](d.deck, http.MethodPost, "/presets", entry{"name": "kept", "host": "devbox", "agent": "shell", "autoStart": true})
	dropped := call[api.Preset](d.deck, http.MethodPost, "/presets", entry{"name": "dropped", "host": "devbox", "agent": "shell", "autoStart": true})
	_, err := client.Call[api.Preset](t.Context(), d.api, http.MethodPut, "/presets/none", kept)
	wantCode(t, err, api.CodeNotFound)

	d.far.Cut()
	d.crashAndRestart()
	d.eventually("both to say why they wait", func() bool {
		return !slices.ContainsFunc(list(), func(p api.Preset) bool { return !strings.Contains(p.Problem, "Dev box can't be reached") })
	})
	dropped.AutoStart = false
	call[api.Preset](d.deck, http.MethodPut, "/presets/"+dropped.ID, dropped)
	d.far.Restore()
	d.eventually("the one that is still wanted", func() bool {
		return slices.ContainsFunc(runJSON[[]api.Session](d.deck, "ls"), func(s api.Session) bool { return s.Name == "kept" && s.State == api.StateIdle })
	})
	if running := runJSON[[]api.Session](d.deck, "ls"); len(running) != 1 || !slices.Equal(list(), []api.Preset{kept, dropped}) {
		t.Errorf("%+v are running, and the presets are %+v", running, list())
	}
}

func TestTheCapCountsRunningSessionsOnly(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.Env["AGENT_DECK_MAX_SESSIONS"] = "1"
	d.start()
	first := d.open("shell")
	d.refuses("AGENT_DECK_MAX_SESSIONS", "new", "shell")
	d.run("stop", first.id)
	d.open("shell")
	d.refuses("AGENT_DECK_MAX_SESSIONS", "resume", first.id)
}
