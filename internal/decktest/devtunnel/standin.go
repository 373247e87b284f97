// Package devtunnel stands in for Microsoft's devtunnel CLI and its relay, as public reports describe them.
// The CLI runs as separate processes and the relay runs in the test's; they share a folder, and use no network but loopback.
package devtunnel

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

const (
	stateFile = "devtunnel.json"
	lockFile  = "devtunnel.lock"
	// pollEvery is how soon a host or the relay sees a change of State.
	pollEvery = 20 * time.Millisecond
)

// StandIn is one account's CLI and service.
type StandIn struct{ dir string }

// Build compiles the command into dir and returns its path. One build serves any number of stand-ins.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "devtunnel-stand-in")
	build := exec.Command("go", "build", "-o", binary, "github.com/agentdeck/agentdeck/internal/decktest/cmd/devtunnel") //nolint:gosec // a scratch path
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the devtunnel stand-in: %w\n%s", err, output)
	}
	return binary, nil
}

// Install makes a stand-in in the scratch folder dir, logged in and with no tunnels. binary is an absolute path from Build.
func Install(dir, binary string) (*StandIn, error) {
	s := &StandIn{dir: dir}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return s, errors.Join(s.write(State{}), os.Symlink(binary, s.Program()))
}

// Program is the path to run as devtunnel. It needs no environment.
func (s *StandIn) Program() string { return filepath.Join(s.dir, "devtunnel") }

// State returns the present state.
func (s *StandIn) State() (state State, err error) {
	data, err := os.ReadFile(filepath.Join(s.dir, stateFile))
	if err != nil {
		return state, err
	}
	err = json.Unmarshal(data, &state)
	return state, err
}

// Change edits the state: set a Fault, expire the Login, or empty Tunnels to delete them.
func (s *StandIn) Change(edit func(*State)) error {
	lock, err := s.lock(lockFile)
	if err != nil {
		return err
	}
	defer lock.Close()
	state, err := s.State()
	if err != nil {
		return err
	}
	edit(&state)
	return s.write(state)
}

// Running lists the process ids of the `host` and `user login` commands that are alive.
func (s *StandIn) Running() (pids []int) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		var pid int
		if _, err := fmt.Sscanf(entry.Name(), "alive-%d", &pid); err == nil && s.isAlive(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (s *StandIn) write(state State) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, stateFile)
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func (s *StandIn) lock(name string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(s.dir, name), os.O_CREATE|os.O_RDWR, 0o600) //nolint:gosec // in the scratch folder
	if err != nil {
		return nil, err
	}
	if err := flock(file, syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// isAlive tests a lock that the process holds, which unlike a signal is not fooled by a zombie or a reused pid.
func (s *StandIn) isAlive(pid int) bool {
	file, err := os.Open(filepath.Join(s.dir, aliveFile(pid)))
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(flock(file, syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func aliveFile(pid int) string { return "alive-" + strconv.Itoa(pid) }

func flock(file *os.File, how int) error {
	return syscall.Flock(int(file.Fd()), how) //nolint:gosec // a descriptor fits an int
}
