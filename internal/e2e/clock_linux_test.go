package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Go doesn't ask libc for the time, so the daemon is built with a time.Now that reads libfaketime's file itself.
// The file is mapped, because timers call Now where no system call may be made.
const (
	readsTheClock = "sec, nsec, mono := runtimeNow()\n"
	addsTheJump   = "seconds, _ := atoi(jump)\nsec += int64(seconds)\n"
	mapsTheFile   = `
var jump = func() []byte {
	path, _ := syscall.Getenv("FAKETIME_TIMESTAMP_FILE")
	file, _ := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	mapped, _ := syscall.Mmap(file, 0, 8, syscall.PROT_READ, syscall.MAP_SHARED)
	return mapped
}()
`
)

// withMovableClock returns what sets the wall clock of the daemon, tmux and the agents, as an offset from the real one.
func (d *deck) withMovableClock() (set func(time.Duration)) {
	libraries, _ := filepath.Glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
	// Through a link, because an overlay can't name the module cache, where Go keeps a toolchain that it has fetched.
	goroot := filepath.Join(d.Home, "goroot")
	d.must(os.Symlink(d.tool(nil, "go", "env", "GOROOT"), goroot))
	source := filepath.Join(goroot, "src", "time", "time.go")
	code, err := os.ReadFile(source)
	if d.must(err); len(libraries) == 0 || !strings.Contains(string(code), readsTheClock) {
		d.t.Fatal("libfaketime is not installed, or this Go's time.Now has changed")
	}
	patched := strings.NewReplacer("import (\n", "import (\n\t\"syscall\"\n", readsTheClock, readsTheClock+addsTheJump).Replace(string(code))
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{source: filepath.Join(d.Home, "time.go")}})
	d.must(err)
	d.must(d.WriteFile("time.go", patched+mapsTheFile))
	d.must(d.WriteFile("overlay.json", string(overlay)))
	d.program = filepath.Join(d.Home, "agentdeck")
	d.tool([]string{"CGO_ENABLED=0", "GOROOT=" + goroot}, "go", "build", "-trimpath", "-overlay", filepath.Join(d.Home, "overlay.json"), "-o", d.program, "./cmd/agentdeck")

	file, err := os.Create(filepath.Join(d.Home, "clock"))
	d.must(err)
	d.t.Cleanup(func() { _ = file.Close() })
	d.Env["LD_PRELOAD"], d.Env["FAKETIME_TIMESTAMP_FILE"], d.Env["FAKETIME_NO_CACHE"], d.Env["FAKETIME_DONT_FAKE_MONOTONIC"] = libraries[0], file.Name(), "1", "1"
	set = func(offset time.Duration) {
		_, err := file.WriteAt(fmt.Appendf(nil, "%+08d", int(offset.Seconds())), 0)
		d.must(err)
	}
	set(0)
	return set
}

func TestTheClockJumps(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	d := newDeck(t)
	setClock := d.withMovableClock()
	d.start()
	owner, codes := d.setUpLogin()
	s := d.open("claude")
	pid := s.view().PID

	var want []string
	for i, offset := range []time.Duration{day, -day, 0} {
		t.Log("the clock goes to", offset, "with a prompt open and a message waiting")
		ask, say := fmt.Sprint("run: touch approved-", i), fmt.Sprint("after jump ", i)
		s.send(ask)
		prompt := s.awaitPrompt(fmt.Sprint("approved-", i))
		waiting := s.send("say: " + say)
		setClock(offset)
		s.choose(prompt, "Yes", "")
		s.awaitReply(say)
		s.awaitDelivery(waiting, api.DeliverySent)
		if skew := time.Until(s.view().ActiveAt) - offset; skew.Abs() > time.Hour || !d.exists(fmt.Sprint("approved-", i)) {
			t.Errorf("the session's clock is off by %v, or the approval was lost", skew)
		}
		if status, _ := owner.fetch(http.MethodGet, "/api/v1/sessions", nil); status != http.StatusUnauthorized {
			t.Errorf("a login from another day gave %d", status)
		}
		owner.logIn(codes[i])
		want = append(want, ask, "say: "+say)
		if offset < 0 {
			d.crashAndRestart()
		}
	}
	s.wantSaid(api.RoleUser, want...)
	if s.view().PID != pid {
		t.Errorf("was pid %d, and is now %+v", pid, s.view())
	}
}
