package tunnel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

const (
	binaryVariable = "TUNNEL_TEST_STAND_IN"
	childVariable  = "TUNNEL_TEST_SUPERVISE"
	never          = time.Hour
	soon           = 30 * time.Millisecond
)

func TestMain(m *testing.M) {
	if program := os.Getenv(childVariable); program != "" {
		s, err := New(Options{Port: 7718, Program: program})
		if err == nil {
			err = s.Run(context.Background())
		}
		panic(err)
	}
	// Fuzzing workers inherit the variable, and so share the build.
	if os.Getenv(binaryVariable) != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "tunnel-test")
	if err != nil {
		panic(err)
	}
	binary, err := devtunnel.Build(dir)
	if err := errors.Join(err, os.Setenv(binaryVariable, binary)); err != nil {
		panic(err)
	}
	// go test -fuzz leaves the signal goroutine running.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.NotifyContext.func1"), goleak.Cleanup(func(status int) {
		_ = os.RemoveAll(dir)
		os.Exit(status)
	}))
}

// rig is a Supervisor, the stand-in CLI and relay, and an app behind them. Its timings make nothing periodic happen
// until a test shortens one, so each test shows which mechanism did the work.
type rig struct {
	*Supervisor
	t       *testing.T
	standIn *devtunnel.StandIn
	options Options
	timings timings
	stop    func()
	slept   atomic.Int64
	probes  atomic.Int64

	mu      sync.Mutex
	history []Status
	logged  bytes.Buffer
}

func newRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	standIn, err := devtunnel.Install(t.TempDir(), os.Getenv(binaryVariable))
	must(t, err)
	proxy, err := tlsproxy.Start(t.TempDir())
	must(t, err)
	t.Cleanup(proxy.Close)
	standIn.Attach(proxy)

	r := &rig{t: t, standIn: standIn, timings: defaultTimings(), stop: func() {}}
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.probes.Add(1)
		_, _ = fmt.Fprint(w, "healthy ", request.Host, " ", request.Header.Get("Origin")) //nolint:gosec // read only by this test
	}))
	t.Cleanup(app.Close)
	r.options = Options{
		Port: app.Listener.Addr().(*net.TCPAddr).Port, Program: standIn.Program(),
		HealthPath: "/health", HealthBody: "healthy", Client: proxy.Client(),
		Log: slog.New(slog.NewTextHandler(&r.logged, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Remember: func(memory []byte) error {
			r.options.Memory = memory
			return nil
		},
		OnChange: func(status Status) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.history = append(r.history, status)
		},
	}
	d := &r.timings
	d.firstRetry, d.maxRetry, d.clockTick, d.stopGrace = soon, soon, soon, 10*soon
	d.health, d.recheck, d.connect, d.blocked, d.downAfter, d.loginPoll = never, never, never, never, never, never
	d.wallClock = func() time.Time { return time.Now().Round(0).Add(time.Duration(r.slept.Load())) }
	t.Cleanup(func() {
		r.stop()
		if left := standIn.Running(); len(left) > 0 {
			t.Errorf("processes %v outlived Run", left)
		}
		if told := r.logged.String() + fmt.Sprint(r.history); strings.Contains(told, devtunnel.Token) {
			t.Errorf("a token was repeated: %s", told)
		}
	})
	return r
}

// start runs a new Supervisor, as a restart of the daemon does.
func (r *rig) start() {
	r.stop()
	s, err := newSupervisor(r.options, r.timings)
	must(r.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.Run(ctx) }()
	r.Supervisor, r.stop = s, sync.OnceFunc(func() {
		cancel()
		must(r.t, <-done)
	})
}

func (r *rig) startUp() Status {
	r.t.Helper()
	r.start()
	return r.await(StateUp, "")
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	deadline := time.After(time.Minute)
	for tick := time.Tick(5 * time.Millisecond); !done(); {
		select {
		case <-tick:
		case <-deadline:
			r.t.Fatalf("never saw %s; statuses %+v; stand-in %+v", what, r.statuses(), r.state())
		}
	}
}

// await waits for a state whose problem or remedy has text.
func (r *rig) await(state State, text string) (status Status) {
	r.t.Helper()
	r.until(string(state)+" "+text, func() bool {
		status = r.Status()
		return status.State == state && strings.Contains(status.Problem+status.Remedy, text)
	})
	return status
}

// awaitCalls waits until the CLI has been run n more times with these first arguments.
func (r *rig) awaitCalls(prefix string, n int) {
	r.t.Helper()
	want := r.state().Count(prefix) + n
	r.until("more of "+prefix, func() bool { return r.state().Count(prefix) >= want })
}

// awaitHost waits for the nth `devtunnel host` to be up.
func (r *rig) awaitHost(n int) Status {
	r.t.Helper()
	r.until("another host", func() bool { return r.state().Count("host") >= n })
	status := r.await(StateUp, "")
	if got := r.fetch(status.URL); !strings.HasPrefix(got, "healthy") {
		r.t.Errorf("the tunnel is up, yet answers %q", got)
	}
	return status
}

func (r *rig) expectCalls(prefix string, want int) {
	r.t.Helper()
	if state := r.state(); state.Count(prefix) != want {
		r.t.Errorf("want %d of %q in %q", want, prefix, state.Calls)
	}
}

func (r *rig) statuses() []Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.history)
}

func (r *rig) everSaid(text string) bool { return strings.Contains(fmt.Sprint(r.statuses()), text) }

func (r *rig) state() devtunnel.State {
	state, err := r.standIn.State()
	must(r.t, err)
	return state
}

func (r *rig) change(edit func(*devtunnel.State)) { must(r.t, r.standIn.Change(edit)) }

func (r *rig) fault(fault devtunnel.Fault) { r.change(func(s *devtunnel.State) { s.Fault = fault }) }

// fetch is a stranger's request from a page at url.
func (r *rig) fetch(url string) string {
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, url, nil)
	must(r.t, err)
	request.Header.Set("Origin", url)
	response, err := r.client.Do(request)
	must(r.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(r.t, err)
	return string(body)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
