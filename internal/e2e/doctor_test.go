package e2e

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
	"github.com/agentdeck/agentdeck/internal/doctor"
)

// wantDiagnosis runs the doctor, and expects each named check to give "result: text", where text is part of the finding.
func (d *deck) wantDiagnosis(want map[string]string) {
	d.t.Helper()
	out, err := d.try("doctor", "--json")
	var findings []doctor.Finding
	d.must(json.Unmarshal([]byte(out), &findings))
	if failed := slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Result == doctor.Failed }); failed != (err != nil) {
		d.t.Errorf("it exited with %v for %s", err, out)
	}
	for _, f := range findings {
		if _, expected := want[f.Check]; (f.Result == doctor.OK) != (f.Remedy == "") || f.Result == doctor.Failed && !expected {
			d.t.Errorf("got %+v", f)
		}
	}
	for check, expected := range want {
		result, text, _ := strings.Cut(expected, ": ")
		if !slices.ContainsFunc(findings, func(f doctor.Finding) bool {
			return f.Check == check && string(f.Result) == result && strings.Contains(f.Detail+" "+f.Remedy, text)
		}) {
			d.t.Errorf("want %s %s in %s", check, expected, out)
		}
	}
}

func (d *deck) homeEntries() (names []string) {
	entries, err := os.ReadDir(d.Home)
	d.must(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestDoctorPassesAWorkingDeckAndLeavesNothingBehind(t *testing.T) {
	d := newTunnelDeck(t)
	d.start()
	d.setUpLogin()
	address := d.awaitTunnel(api.TunnelUp).URL
	before := d.homeEntries()
	d.wantDiagnosis(map[string]string{
		"daemon": "ok", "tmux": "ok", "claude": "ok", "codex": "ok", "shell": "ok", "tunnel": "ok: " + address,
		"ports": "ok", "permissions": "ok", "service": "warning: agentdeck service install", "session": "ok",
	})
	sessions, recent := runJSON[[]api.Session](d.deck, "ls"), call[api.Choices](d.deck, http.MethodGet, "/choices", nil).Recent
	panes, _ := d.Tmux("list-sessions").Output()
	if after := d.homeEntries(); len(sessions) != 0 || len(recent) != 0 || len(panes) != 0 || !slices.Equal(after, before) {
		t.Errorf("left %+v, %+v, %q and %q", sessions, recent, panes, after)
	}

	d.change(func(s *devtunnel.State) { s.Login = devtunnel.Expired })
	d.wantDiagnosis(map[string]string{"tunnel": "warning: devtunnel user login"})
	d.change(func(s *devtunnel.State) { s.Fault = devtunnel.AnotherHost })
	d.awaitTunnel(api.TunnelDown)
	d.must(d.WriteFile(".bash_profile", "exit 3\n"))
	d.wantDiagnosis(map[string]string{"tunnel": "failed: Another host", "session": "failed: profile"})
	if sessions := runJSON[[]api.Session](d.deck, "ls"); len(sessions) != 0 {
		t.Errorf("left %+v", sessions)
	}
}

func TestDoctorGivesARemedyForEachFaultWithNoDaemon(t *testing.T) {
	d := newTunnelDeck(t)
	d.Env["AGENT_DECK_TMUX_BIN"], d.Env["AGENT_DECK_CODEX_BIN"] = "no-tmux", "no-codex"
	d.change(func(s *devtunnel.State) { s.Login = devtunnel.LoggedOut })
	squatter, err := net.Listen("tcp", "127.0.0.1:0")
	d.must(err)
	defer squatter.Close()
	_, d.Env["AGENT_DECK_REMOTE_PORT"], _ = net.SplitHostPort(squatter.Addr().String())
	d.must(d.WriteFile(".agent-deck/audit.log", ""))
	d.must(os.Chmod(filepath.Join(d.dataDir, "audit.log"), 0o644))
	d.wantDiagnosis(map[string]string{
		"daemon": "failed: agentdeck service install", "tmux": "failed: AGENT_DECK_TMUX_BIN", "claude": "ok",
		"codex": "warning: AGENT_DECK_CODEX_BIN", "tunnel": "warning: devtunnel user login",
		"ports": "failed: AGENT_DECK_REMOTE_PORT", "permissions": "failed: chmod",
	})
	if calls := d.relay().Calls; !slices.Equal(calls, []string{"user show --json"}) {
		t.Errorf("devtunnel ran %q", calls)
	}
}

func TestDoctorNoticesAnExternalAddressThatLeadsElsewhere(t *testing.T) {
	d := newTunnelDeck(t)
	d.Env["AGENT_DECK_TUNNEL_PROVIDER"], d.Env["AGENT_DECK_PUBLIC_URL"] = "external", "https://deck.example.test"
	d.Internet.Proxy.Handle("deck.example.test", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	d.start()
	d.setUpLogin()
	d.wantDiagnosis(map[string]string{"tunnel": "failed: remote port"})
}
