package tunnel

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// guardScript waits for its input to close, which happens however this program dies, and then kills its target.
// Nothing else does that everywhere: macOS has no parent-death signal, and systemd's KillMode=process spares children.
// Until a target is named it is 0, the guard's own process group.
const guardScript = `trap '' HUP INT TERM; target=0; while read -r line; do target=$line; done; kill -s KILL "$target"`

// process is a child that can't outlive this program. It runs in a process group that its guard leads.
type process struct {
	cmd      *exec.Cmd
	guard    *exec.Cmd
	lifeline io.WriteCloser
	grace    time.Duration
	// spareChildren is for a login, whose child may be the owner's browser.
	spareChildren bool

	// exited is closed once the output has been delivered and err is set.
	exited chan struct{}
	err    error
}

func (p *process) start() (err error) {
	p.guard = exec.Command("/bin/sh", "-c", guardScript, "tunnel-guard")
	p.guard.Env, p.guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if p.lifeline, err = p.guard.StdinPipe(); err != nil {
		return err
	}
	if err := p.guard.Start(); err != nil {
		return err
	}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: p.guard.Process.Pid}
	p.cmd.WaitDelay = p.grace
	if err := p.cmd.Start(); err != nil {
		p.release()
		return err
	}
	if p.spareChildren {
		_, _ = io.WriteString(p.lifeline, strconv.Itoa(p.cmd.Process.Pid)+"\n")
	}
	p.exited = make(chan struct{})
	go func() {
		if p.err = p.cmd.Wait(); errors.Is(p.err, exec.ErrWaitDelay) {
			p.err = nil
		}
		if p.spareChildren {
			// Its pid is free for reuse now, so the guard must never act on it.
			_ = p.guard.Process.Kill()
		}
		close(p.exited)
	}()
	return nil
}

// stop ends the process, politely at first. Call it exactly once, even if the process has exited.
func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(p.grace):
		_ = p.cmd.Process.Signal(os.Kill)
		<-p.exited
	}
	p.release()
}

func (p *process) release() {
	if !p.spareChildren {
		// The guard has not been waited for, so the group's id is still ours.
		_ = syscall.Kill(-p.guard.Process.Pid, syscall.SIGKILL)
	}
	_ = p.guard.Process.Kill()
	_ = p.guard.Wait()
}
