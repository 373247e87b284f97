package codex

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// appServer is a connection to "codex app-server": one JSON object a line.
type appServer struct {
	in     io.Writer
	out    *bufio.Scanner
	lastID int64
}

// call returns the whole reply, which holds either a result or an error.
func (s *appServer) call(method, params string) (gjson.Result, error) {
	s.lastID++
	if params != "" {
		params = `,"params":` + params
	}
	if _, err := fmt.Fprintf(s.in, `{"id":%d,"method":%q%s}`+"\n", s.lastID, method, params); err == nil {
		for s.out.Scan() {
			// Notifications, and the server's own requests, come in between.
			if reply := gjson.ParseBytes(s.out.Bytes()); reply.Get("id").Int() == s.lastID && !reply.Get("method").Exists() {
				return reply, nil
			}
		}
	}
	return gjson.Result{}, errors.New("its app-server didn't answer")
}

// Usage implements agent.Meter.
func (Adapter) Usage(ctx context.Context, probe agent.Probe) (api.Usage, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := probe.Host.Interactive(ctx, hosts.Command{Argv: []string{probe.Program, "app-server"}, Dir: probe.Dir})
	in, err := cmd.StdinPipe()
	if err != nil {
		return api.Usage{}, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return api.Usage{}, err
	}
	// It exits when its input ends. A kill would end only npm's wrapper, so that comes a little later, if at all.
	cmd.Cancel, cmd.WaitDelay = func() error { return errors.Join(in.Close(), out.Close()) }, 2*time.Second
	if err := cmd.Start(); err != nil {
		return api.Usage{}, err
	}
	server := &appServer{in: in, out: bufio.NewScanner(out)}
	server.out.Buffer(nil, 4<<20)
	usage, err := server.usage()
	cancel()
	_ = cmd.Wait() // its answers are in, or their absence is reported
	return usage, err
}

func (s *appServer) usage() (api.Usage, error) {
	if _, err := s.call("initialize", `{"clientInfo":{"name":"agent_deck","version":"1"}}`); err != nil {
		return api.Usage{}, err
	}
	_, _ = io.WriteString(s.in, `{"method":"initialized"}`+"\n") // the next call reports a failure
	reply, err := s.call("account/read", "{}")
	account := reply.Get("result.account")
	switch {
	case err != nil:
		return api.Usage{}, err
	case account.IsObject() && account.Get("type").Str != "chatgpt":
		return api.Usage{State: api.UsageAPIKey}, nil
	case reply.Get("result").IsObject() && !account.IsObject():
		if reply.Get("result.requiresOpenaiAuth").Type == gjson.False {
			// Another provider is configured, with a key of its own.
			return api.Usage{State: api.UsageAPIKey}, nil
		}
		return api.Usage{State: api.UsageSignedOut}, nil
	}
	if reply, err = s.call("account/rateLimits/read", ""); err != nil {
		return api.Usage{}, err
	}
	if strings.Contains(reply.Get("error.message").Str, "authentication required") {
		return api.Usage{State: api.UsageSignedOut}, nil
	}
	usage := api.Usage{State: api.UsageKnown, Windows: readLimits(reply.Get("result"))}
	if len(usage.Windows) == 0 {
		return api.Usage{}, errors.New("its answer has no limits in it")
	}
	// Older versions have no token activity, and the limits stand without it.
	if reply, err := s.call("account/usage/read", ""); err == nil {
		usage.Tokens = readTokens(reply.Get("result"))
	}
	return usage, nil
}

func readLimits(result gjson.Result) []api.UsageWindow {
	main, others := result.Get("rateLimits"), result.Get("rateLimitsByLimitId").Map()
	mainID := cmp.Or(main.Get("limitId").Str, "codex")
	windows := readWindows(main, "")
	if len(windows) == 0 {
		windows = readWindows(others[mainID], "")
	}
	for _, id := range slices.Sorted(maps.Keys(others)) {
		if id != mainID {
			windows = append(windows, readWindows(others[id], " ("+cmp.Or(others[id].Get("limitName").Str, id)+")")...)
		}
	}
	return windows
}

func readWindows(limit gjson.Result, suffix string) (windows []api.UsageWindow) {
	const day = 24 * 60
	for _, key := range []string{"primary", "secondary"} {
		window := limit.Get(key)
		used := window.Get("usedPercent")
		if used.Type != gjson.Number || used.Num < 0 {
			continue
		}
		// Some plans have only a weekly limit, and that is then the primary one.
		name := api.WindowCurrent
		switch minutes := window.Get("windowDurationMins").Int(); {
		case minutes == 7*day, minutes == 0 && key == "secondary":
			name = api.WindowWeekly
		case minutes > day:
			name = fmt.Sprintf("%d days", minutes/day)
		}
		next := api.UsageWindow{Name: name + suffix, PercentLeft: int(math.Floor(100 - min(used.Num, 100)))}
		// Past this many seconds, it is not the date that it claims to be.
		if resets := window.Get("resetsAt").Int(); resets > 0 && resets < 1e11 {
			next.ResetsAt = time.Unix(resets, 0).UTC()
		}
		windows = append(windows, next)
	}
	return windows
}

func readTokens(result gjson.Result) *api.TokenActivity {
	const shownDays = 30
	tokens := &api.TokenActivity{Days: []api.TokenDay{}}
	if lifetime := result.Get("summary.lifetimeTokens"); lifetime.Type == gjson.Number {
		tokens.Lifetime = new(lifetime.Int())
	}
	for _, bucket := range result.Get("dailyUsageBuckets").Array() {
		date, _, _ := strings.Cut(bucket.Get("startDate").Str, "T")
		if _, err := time.Parse(time.DateOnly, date); err == nil && bucket.Get("tokens").Type == gjson.Number {
			tokens.Days = append(tokens.Days, api.TokenDay{Date: date, Tokens: bucket.Get("tokens").Int()})
		}
	}
	slices.SortFunc(tokens.Days, func(a, b api.TokenDay) int { return cmp.Compare(a.Date, b.Date) })
	if tokens.Days = tokens.Days[max(0, len(tokens.Days)-shownDays):]; tokens.Lifetime == nil && len(tokens.Days) == 0 {
		return nil
	}
	return tokens
}
