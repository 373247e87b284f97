package e2e

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

var cycles = flag.Int("cycles", 60, "how often TestDroppedSocketsLeaveNothingBehind connects")

// limitFileSize makes the daemon's writes past that size fail, which takes no privilege, as mounting a small disk would.
func (d *deck) limitFileSize(bytes uint64) {
	d.must(unix.Prlimit(d.daemon.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
}

func TestAFullDiskRefusesAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("claude")
	s.send("run: touch approved")
	prompt, pid := s.awaitPrompt("touch approved"), s.view().PID
	queued := s.send("say: queued before")

	s.limitFileSize(0)
	for _, args := range [][]string{{"send", s.id, "say: refused"}, {"rename", s.id, "refused"}, {"new", "shell"}} {
		s.refuses("disk", args...)
	}
	s.choose(prompt, "Yes", "")
	s.awaitReply("The command step is over.")
	if state := s.delivery(queued).State; state != api.DeliveryQueued {
		t.Errorf("a message whose typing can't be stored is %s", state)
	}

	s.limitFileSize(unix.RLIM_INFINITY)
	s.awaitReply("queued before")
	s.crashAndRestart()
	s.converse("after")
	s.wantSaid(api.RoleUser, "run: touch approved", "say: queued before", "say: after")
	if all := runJSON[[]api.Session](s.deck, "ls"); len(all) != 1 || all[0].PID != pid || all[0].Name == "refused" || !s.exists("approved") {
		t.Errorf("the sessions are %+v", all)
	}
}

// held counts the daemon's descriptors and children.
func (d *deck) held() (count int) {
	process := fmt.Sprint("/proc/", d.daemon.Process.Pid)
	descriptors, err := os.ReadDir(process + "/fd")
	d.must(err)
	threads, err := filepath.Glob(process + "/task/*/children")
	d.must(err)
	for _, thread := range threads {
		children, _ := os.ReadFile(thread) // the thread may have ended
		count += len(strings.Fields(string(children)))
	}
	return count + len(descriptors)
}

func TestDroppedSocketsLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	owner, _ := d.setUpLogin()
	s := d.open("shell")
	s.send("while sleep 0.01; do echo output; done")
	s.awaitScreen("output\noutput")
	// The least of many looks, since the watcher's own calls to tmux come and go.
	before := d.held()
	for range 200 {
		_, err := client.Call[api.Status](t.Context(), d.api, http.MethodGet, "/status", nil)
		d.must(err)
		before = min(before, d.held())
	}

	for cycle := range *cycles {
		// A reset, as from a relay whose phone has gone, or else an orderly close.
		dial := func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{}).DialContext(ctx, network, address)
			if err == nil && cycle%2 == 0 {
				err = conn.(*net.TCPConn).SetLinger(0)
			}
			return conn, err
		}
		events, terminal := owner.socket(dial, "/events"), owner.socket(dial, s.path+"/terminal")
		d.must(events.WriteJSON(api.EventRequest{Type: api.RequestFollow, Session: s.id}))
		// Dropped before the attach, during it, or in the middle of output.
		for range cycle % 5 {
			_, _, err := terminal.ReadMessage()
			d.must(err)
		}
		d.must(events.Close())
		d.must(terminal.Close())
	}

	d.eventually("the descriptors and children to be released", func() bool { return d.held() <= before })
	s.awaitFormat("#{session_attached}", "0")
	d.signal(syscall.SIGQUIT)
	stacks := d.log()
	d.must(os.Truncate(d.logPath, 0))
	goroutines := strings.Count(stacks, "\ngoroutine ")
	left := regexp.MustCompile(`.*(web\.\(\*(eventStream|socket)\)|web\.Deck\.(events|terminal)|internal/terminal\.|tmux\.\(\*Attachment\)|\.Follow\().*`).FindString(stacks)
	if left != "" || goroutines == 0 || goroutines > 55 {
		t.Errorf("%d goroutines were left, with %q:\n%s", goroutines, left, stacks)
	}
	t.Logf("%d cycles left %d descriptors and children, as before, and %d goroutines", *cycles, before, goroutines)
}
