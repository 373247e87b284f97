// Package launchd runs the daemon as a login service: a launchd agent on macOS, or a systemd user unit on Linux.
// Stopping, restarting or removing the service ends the daemon only, never a tmux server that it started.
package launchd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// MarkerVariable is "1" in the service's environment. Keep it out of the environment of the daemon's children.
const MarkerVariable = "AGENT_DECK_SERVICE"

var (
	// ErrNotInstalled means that the service has no definition file.
	ErrNotInstalled = errors.New("the service is not installed; run `agentdeck service install`")
	// ErrNotService means that the calling process is not the one that the service manager runs.
	ErrNotService = errors.New("this daemon is not running as the service; restart it where it was started")
)

// IsService reports whether this process has the service's marker.
func IsService() bool { return os.Getenv(MarkerVariable) == "1" }

// Status describes the service.
type Status struct {
	Installed bool `json:"installed"`
	Running   bool `json:"running"`
	// PID is the daemon's process, or 0.
	PID int `json:"pid"`
	// LastExit is the exit status of the previous run, or 0 if there is none.
	LastExit int `json:"lastExit"`
	// File is where the definition is, or would be.
	File string `json:"file"`
}

// manager is launchd or systemd.
type manager interface {
	file() string
	definition() ([]byte, error)
	// load starts the daemon from a file that is new or has changed, now and at each login.
	load(context.Context) error
	// unload stops the daemon and calls remove, each at the point where that is safe.
	unload(ctx context.Context, remove func() error) error
	start(context.Context) error
	stop(context.Context) error
	restart(context.Context) error
	inspect(context.Context) (pid, lastExit int, err error)
}

// Service controls the user's one Agent Deck service.
type Service struct {
	job     job
	manager manager
	// exit asks this process to shut down.
	exit func() error
}

// New checks the options, and changes nothing.
func New(options Options) (*Service, error) {
	return newService(options, runtime.GOOS, os.Getuid(), runProgram)
}

func newService(options Options, hostOS string, uid int, run runner) (*Service, error) {
	j, err := options.resolve()
	if err != nil {
		return nil, err
	}
	if j.os != hostOS {
		run = func(context.Context, string, ...string) (string, error) {
			return "", fmt.Errorf("a service for %s can only be printed on %s", j.os, hostOS)
		}
	}
	s := &Service{job: j, manager: unit{j, run}, exit: func() error { return syscall.Kill(os.Getpid(), syscall.SIGTERM) }}
	if j.os == darwin {
		s.manager = agent{j, run, fmt.Sprintf("gui/%d", uid)}
	}
	return s, nil
}

// Definition returns the property list or unit file that Install would write.
func (s *Service) Definition() ([]byte, error) { return s.manager.definition() }

// Install writes the definition and starts the daemon, now and at each login. Installing again applies new options.
func (s *Service) Install(ctx context.Context) error {
	if info, err := os.Stat(s.job.executable); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return fmt.Errorf("%s is not a program", s.job.executable)
	}
	// Leave no file behind where there is no manager to run it.
	if _, _, err := s.manager.inspect(ctx); err != nil {
		return err
	}
	definition, err := s.Definition()
	if err != nil {
		return err
	}
	if err := createPrivate(s.job.logFile); err != nil {
		return fmt.Errorf("create the service's log: %w", err)
	}
	if err := replaceFile(s.manager.file(), definition); err != nil {
		return fmt.Errorf("write the service: %w", err)
	}
	return s.manager.load(ctx)
}

// Uninstall stops the daemon and removes the definition. The log stays. It succeeds if there is nothing to remove.
func (s *Service) Uninstall(ctx context.Context) error {
	return s.manager.unload(ctx, func() error {
		if err := os.Remove(s.manager.file()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Start starts the daemon, unless it is running.
func (s *Service) Start(ctx context.Context) error { return s.ifInstalled(ctx, s.manager.start) }

// Stop ends the daemon until Start or the next login.
func (s *Service) Stop(ctx context.Context) error { return s.ifInstalled(ctx, s.manager.stop) }

// Restart ends the daemon, if it is running, and starts it. The daemon itself must use RestartSelf.
func (s *Service) Restart(ctx context.Context) error { return s.ifInstalled(ctx, s.manager.restart) }

// RestartSelf sends this process SIGTERM and returns; the manager starts a new one once it has exited.
// Unless the manager confirms that it runs this very process, it does nothing and returns ErrNotService.
func (s *Service) RestartSelf(ctx context.Context) error {
	status, err := s.Status(ctx)
	if err != nil {
		return errors.Join(ErrNotService, err)
	}
	if !status.Installed || status.PID != os.Getpid() {
		return ErrNotService
	}
	return s.exit()
}

// Installed reports whether the service has a definition file. Unlike Status, it doesn't ask the manager.
func (s *Service) Installed() bool { return exists(s.manager.file()) }

// Status asks the manager about the service. Installed and File are set even with an error.
func (s *Service) Status(ctx context.Context) (status Status, err error) {
	status = Status{File: s.manager.file(), Installed: s.Installed()}
	status.PID, status.LastExit, err = s.manager.inspect(ctx)
	status.Running = status.PID != 0
	return status, err
}

func (s *Service) ifInstalled(ctx context.Context, do func(context.Context) error) error {
	if !s.Installed() {
		return ErrNotInstalled
	}
	return do(ctx)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// createPrivate makes the log before the manager does, which would let everyone read it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600) //nolint:gosec // the owner's own setting
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(0o600), file.Close())
}

func replaceFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".agentdeck-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(content)
	if err := errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
