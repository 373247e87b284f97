package claude

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	// limitHeading starts a limit, both in print mode's one line for it and in the panel's three.
	limitHeading = regexp.MustCompile(`(?m)^[ \t│]*Current (session|week)(?: \(([^)\n]+)\))?`)
	percentUsed  = regexp.MustCompile(`(?:^|[^\d.-])(\d{1,3}(?:\.\d+)?)% used`)
	billedByUse  = regexp.MustCompile(`(?i)(estimated|total) cost:|only available for subscription`)
	signedOut    = regexp.MustCompile(`(?i)not logged in|please run /login|select login method`)
	failedToLoad = regexp.MustCompile(`(?i)failed to load usage`)

	errNoLimits = errors.New("its answer has no limits in it")
)

// Usage implements agent.Meter.
func (a Adapter) Usage(ctx context.Context, probe agent.Probe) (api.Usage, error) {
	ask := func(args ...string) gjson.Result {
		// Both commands answer in JSON even when they exit with an error.
		out, _ := probe.Host.Run(ctx, hosts.Command{Argv: append([]string{probe.Program}, args...), Dir: probe.Dir})
		return gjson.ParseBytes(out)
	}
	reply := ask("-p", "/usage", "--safe-mode", "--no-session-persistence", "--output-format", "json")
	text := reply.Get("result").Str
	if windows := readWindows(text, time.Now()); len(windows) > 0 {
		return api.Usage{State: api.UsageKnown, Windows: windows}, nil
	}
	if reply.Get("local_command").Str != "usage" {
		return a.usageFromPanel(ctx, probe)
	}
	// Signed out, /usage prints the same costs as it does for an API key.
	status := ask("auth", "status")
	switch method := status.Get("authMethod").Str; {
	case status.Get("loggedIn").Type == gjson.False:
		return api.Usage{State: api.UsageSignedOut}, nil
	case strings.Contains(method, "api_key"), method == "third_party":
		return api.Usage{State: api.UsageAPIKey}, nil
	case status.Get("loggedIn").Bool():
		return api.Usage{}, errNoLimits
	}
	return explainNoLimits(text)
}

func explainNoLimits(text string) (api.Usage, error) {
	switch {
	case signedOut.MatchString(text):
		return api.Usage{State: api.UsageSignedOut}, nil
	case billedByUse.MatchString(text) && !failedToLoad.MatchString(text):
		return api.Usage{State: api.UsageAPIKey}, nil
	}
	return api.Usage{}, errNoLimits
}

func readWindows(text string, now time.Time) (windows []api.UsageWindow) {
	headings := limitHeading.FindAllStringSubmatchIndex(text, -1)
	for i, at := range headings {
		end := len(text)
		if i+1 < len(headings) {
			end = headings[i+1][0]
		}
		// What follows the last limit has percentages of its own.
		lines := strings.SplitN(text[at[1]:end], "\n", 4)
		if strings.HasPrefix(lines[0], ":") {
			lines = lines[:1]
		}
		body := strings.Join(lines[:min(len(lines), 3)], "\n")
		match := percentUsed.FindStringSubmatch(body)
		if match == nil {
			continue
		}
		used, _ := strconv.ParseFloat(match[1], 64)
		window := api.UsageWindow{Name: api.WindowCurrent, PercentLeft: max(0, int(math.Floor(100-used))), ResetsAt: agent.ResetTime(body, now)}
		if text[at[2]:at[3]] == "week" {
			window.Name = api.WindowWeekly
		}
		if at[4] >= 0 && text[at[4]:at[5]] != "all models" {
			window.Name += " (" + text[at[4]:at[5]] + ")"
		}
		windows = append(windows, window)
	}
	return windows
}

// usageFromPanel opens /usage in a throwaway session, for a version whose print mode doesn't have it.
func (a Adapter) usageFromPanel(ctx context.Context, probe agent.Probe) (api.Usage, error) {
	terminal, err := probe.Terminal(ctx, probe.Program, "--safe-mode")
	if err != nil {
		return api.Usage{}, err
	}
	// steadyLooks lets the panel finish loading: a subscriber's shows the costs first, and its limits later.
	const steadyLooks = 8
	var typed, asked bool
	var last string
	for steady := 0; err == nil; {
		var screen *agent.Screen
		if screen, err = terminal.Look(ctx); err != nil {
			break
		}
		text, reading := screen.Lines.String(), a.Read(screen)
		if steady++; text != last {
			steady, last = 0, text
		}
		switch {
		case signedOut.MatchString(text):
			return api.Usage{State: api.UsageSignedOut}, nil
		case steady < 2:
		case asked && steady >= steadyLooks && !strings.Contains(text, "Loading usage"):
			if windows := readWindows(text, time.Now()); len(windows) > 0 {
				return api.Usage{State: api.UsageKnown, Windows: windows}, nil
			}
			return explainNoLimits(text)
		case asked:
		case reading.Dialog != nil:
			key := keyToTrust(reading.Dialog)
			if key == "" {
				return api.Usage{}, errors.New("it asks something at start; run it once in a terminal")
			}
			if !probe.Trusted {
				return api.Usage{State: api.UsageNeedsTrust}, nil
			}
			steady, err = -steadyLooks, terminal.Press(ctx, key)
		case reading.Composer && !typed:
			typed, err = true, terminal.Press(ctx, "/usage")
		case reading.Draft == "/usage":
			asked, steady, err = true, 0, terminal.Press(ctx, "Enter")
		}
	}
	return api.Usage{}, err
}

// keyToTrust returns the next key towards trusting the folder, or "" if the dialog is about something else.
func keyToTrust(dialog *agent.Dialog) string {
	if dialog.Menu == nil || !strings.Contains(strings.ToLower(dialog.Text), "trust") {
		return ""
	}
	switch yes := slices.IndexFunc(dialog.Menu.Options, func(option api.Option) bool { return strings.HasPrefix(option.Label, "Yes") }); {
	case yes < 0:
		return ""
	case yes > dialog.Menu.Cursor:
		return "Down"
	case yes < dialog.Menu.Cursor:
		return "Up"
	}
	return "Enter"
}
