package web

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func wantListenError(t *testing.T, options Options, want string) {
	t.Helper()
	if err := New(options).Listen(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one sentence with %q", err, want)
	}
}

func TestABusyPortNamesItsSetting(t *testing.T) {
	taken, port, err := listenLoopback(0)
	must(t, err)
	// Giving up one address at a time leaves the last, [::1] where there is one, to block the port alone.
	for _, socket := range taken {
		if !socket.Addr().(*net.TCPAddr).IP.IsLoopback() {
			t.Errorf("bound %s", socket.Addr())
		}
		wantListenError(t, Options{DataDir: shortTempDir(t), Port: port}, "in use; stop the program that has it or set AGENT_DECK_PORT")
		wantListenError(t, Options{DataDir: shortTempDir(t), RemotePort: port}, "AGENT_DECK_REMOTE_PORT")
		must(t, socket.Close())
	}
}

func TestAStaleSocketIsReplacedAndALiveOneIsNot(t *testing.T) {
	dir := shortTempDir(t)
	path := filepath.Join(dir, "deck.sock")
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	must(t, err)
	stale.SetUnlinkOnClose(false)
	must(t, stale.Close())

	s := New(Options{DataDir: dir})
	must(t, s.Listen())
	wantListenError(t, Options{DataDir: dir}, "another daemon")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	must(t, s.Close())
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket was left behind: %v", err)
	}
}

func TestALongSocketPathIsExplained(t *testing.T) {
	wantListenError(t, Options{DataDir: filepath.Join(shortTempDir(t), strings.Repeat("d", 110))}, "shorter path")
}
