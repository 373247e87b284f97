package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

// usage returns a line for each agent, with what the command reports of it.
func (d *deck) usage(flags ...string) (lines []string) {
	d.t.Helper()
	for _, usage := range runJSON[[]api.Usage](d, append([]string{"usage"}, flags...)...) {
		line := usage.Agent + " " + string(usage.State)
		for _, window := range usage.Windows {
			line += fmt.Sprintf(", %s %d", window.Name, window.PercentLeft)
			if !window.ResetsAt.IsZero() {
				line += window.ResetsAt.Format(" at 15:04")
			}
		}
		if usage.Tokens != nil {
			line += fmt.Sprint(", ", *usage.Tokens.Lifetime, usage.Tokens.Days)
		}
		if (usage.Problem == "") != (usage.State == api.UsageKnown) {
			d.t.Errorf("got %+v", usage)
		}
		lines = append(lines, line)
	}
	return lines
}

func (d *deck) wantUsage(claude, codex string, flags ...string) {
	d.t.Helper()
	if got, want := strings.Join(d.usage(flags...), "\n"), "claude "+claude+"\ncodex "+codex; got != want {
		d.t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUsageOfTheRealCLIs(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	d.wantUsage("api_key", "api_key")
	if turn := d.Model.LastTurn(); turn != "" {
		t.Errorf("the check asked the model %s", turn)
	}
	if rows := runJSON[[]api.Conversation](d, "history"); len(rows) > 0 {
		t.Errorf("the check left %+v", rows)
	}

	d = newDeck(t)
	delete(d.Env, "ANTHROPIC_API_KEY")
	d.must(d.WriteFile(".codex/config.toml", ""))
	d.start()
	d.wantUsage("signed_out", "signed_out")
}

// The stand-ins answer with whatever the test has left in a file. The signed-in shapes are from public descriptions.
const (
	claudeStandIn = `#!/bin/sh
echo "$PWD $*" >>~/asked
if [ "$1" = auth ]; then echo '{"loggedIn":true,"authMethod":"claude.ai"}'; else cat ~/claude-reply; fi`
	codexStandIn = `#!/bin/sh
while read -r request; do
	echo '{"method":"a/notification","params":{}}'
	case $request in
	*'"initialize"'*) echo '{"id":1,"result":{}}' ;;
	*account/read*) echo '{"id":2,"result":{"account":{"type":"chatgpt","planType":"plus"},"requiresOpenaiAuth":true}}' ;;
	*rateLimits*) echo "{\"id\":3,$(cat ~/codex-reply)}" ;;
	*usage/read*) echo '{"id":4,"result":{"summary":{"lifetimeTokens":900},"dailyUsageBuckets":[{"startDate":"2026-12-24","tokens":70}]}}' ;;
	esac
done`
)

func TestUsageWhenSignedIn(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.install("claude", claudeStandIn)
	d.install("codex", codexStandIn)
	reply := func(claude, codex string) {
		d.must(d.WriteFile("claude-reply", fmt.Sprintf(`{"local_command":"usage","result":%q}`, claude)))
		d.must(d.WriteFile("codex-reply", codex))
	}
	reply("Current session: 3% used · resets Nov 5 at 4:39pm (Asia/Seoul)\nCurrent week (all models): 38% used · resets 11pm (UTC)\n"+
		"Current week (Sonnet only): 100% used\n\n71% used long contexts; resets 1am (UTC)",
		`"result":{"rateLimits":{"limitId":"codex","primary":{"usedPercent":12,"windowDurationMins":300,"resetsAt":1800000000},`+
			`"secondary":{"usedPercent":140,"windowDurationMins":10080}},"rateLimitsByLimitId":{"x":{"limitName":"Spark","primary":{"usedPercent":0}}}}`)
	d.start()
	if last := call[[]api.Usage](d, http.MethodGet, "/usage", nil); len(last) > 0 || d.exists("../asked") {
		t.Errorf("before any check, it has %+v", last)
	}
	const (
		claude = "known, Current 97 at 07:39, Weekly 62 at 23:00, Weekly (Sonnet only) 0"
		codex  = "known, Current 88 at 08:00, Weekly 0, Current (Spark) 100, 900 [{2026-12-24 70}]"
	)
	d.wantUsage(claude, codex)
	if _, asked := d.onlyFile("asked"); !strings.HasPrefix(string(asked), filepath.Join(d.dataDir, "usage-workspace")+" -p /usage --safe-mode") {
		t.Errorf("it was asked as %s", asked)
	}

	reply("Failed to load usage data", `"result":{"rateLimits":{"primary":{"usedPercent":null},"secondary":null}}`)
	d.wantUsage(claude, codex)
	d.wantUsage("unreadable", "unreadable", "--refresh")

	reply("Current week (all models): 5% used", `"result":{"rateLimits":{"primary":{"usedPercent":1,"windowDurationMins":10080}}}`)
	d.wantUsage("known, Weekly 95", "known, Weekly 99, 900 [{2026-12-24 70}]", "--refresh")
}

func TestUsageFromThePanel(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	// The real Claude Code, but with a print mode that doesn't know the command.
	d.Env["AGENT_DECK_CLAUDE_BIN"], d.Env["AGENT_DECK_CODEX_BIN"] = filepath.Join(d.Home, "older"), "missing"
	d.Env["AGENT_DECK_USAGE_TMUX_SOCKET"] = "meter"
	const refusal = "#!/bin/sh\nif [ \"$1\" = -p ]; then echo '{\"result\":\"Unknown skill: usage\"}'; exit; fi\necho \"$TMUX\" >~/server\n"
	d.must(d.WriteFile("older", refusal+`exec claude "$@"`))
	d.start()
	d.wantUsage("needs_trust", "not_installed")
	d.wantUsage("api_key", "not_installed", "--trust")

	d.must(d.WriteFile("older", refusal+`printf '────────\n❯\302\240'; printf '\n────────\033[2;3H'; read -r _; clear
printf '  Current session\n  █████▌    11%% used\n  Resets 12:59am (UTC)\n\n  Current week (all models)\n            0%% used\n\n  Esc to cancel'; read -r _`))
	d.wantUsage("known, Current 89 at 00:59, Weekly 100", "not_installed", "--refresh")

	server, err := os.ReadFile(filepath.Join(d.Home, "server"))
	d.must(err)
	if left, _ := d.Command("tmux", "-L", "meter", "list-sessions").Output(); len(left) > 0 || !strings.Contains(string(server), "/meter,") {
		t.Errorf("it ran on %s and left %s", server, left)
	}
}
