package hosts_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

const awkwardRemoteName = `a b 'c" $(touch RAN) #(touch RAN) * 한글` + "\n`touch RAN`"

func remoteOf(t *testing.T, server *sshserver.Server) *hosts.Host {
	t.Helper()
	here := hosts.Local([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")})
	host := valueOf(here.Remote(hosts.RemoteOptions{
		ID: "devbox", SSH: server.SSH(), Readable: func(h *hosts.Host) []string { return []string{h.Home() + "/logs"} },
	}))(t)
	t.Cleanup(host.Disconnect)
	return host
}

func connectRemote(t *testing.T) (*sshserver.Server, *hosts.Host) {
	t.Helper()
	t.Parallel()
	server := sshserver.Start(t)
	// Start-up files that talk must not get into any reply.
	succeeds(t, server.WriteFile(".bashrc", "echo welcome; echo warning >&2\n"))
	succeeds(t, server.WriteFile(".bash_profile", ". ~/.bashrc\nexport FROM_LOGIN='two\nlines' PATH=$HOME/bin:$PATH\n"))
	host := remoteOf(t, server)
	succeeds(t, host.Connect(t.Context()))
	return server, host
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func valueOf[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		succeeds(t, err)
		return value
	}
}

func unreachableReason(err error) string {
	if down, ok := errors.AsType[*hosts.UnreachableError](err); ok {
		return down.Reason
	}
	return ""
}

func TestRemoteProgramsRunInTheLoginShellsEnvironment(t *testing.T) {
	server, host := connectRemote(t)
	succeeds(t, server.WriteFile("bin/tool", "#!/bin/sh\nprintf '%s|' \"$PWD\" \"$1\" \"$FROM_LOGIN\" \"$EXTRA\"; cat; echo oops >&2; exit 3\n"))
	dir := filepath.Join(server.Home, awkwardRemoteName)
	succeeds(t, os.Mkdir(dir, 0o700))
	if host.Home() != server.Home || !strings.Contains(host.Getenv("LANG"), "UTF-8") || host.Getenv("SSH_CONNECTION") != "" {
		t.Errorf("the environment is %q", host.Environ())
	}
	tool := valueOf(host.LookPath(t.Context(), "tool"))(t)
	if _, err := host.LookPath(t.Context(), "~/bin/missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing program gave %v", err)
	}
	// More calls at once than sshd allows sessions.
	var calls sync.WaitGroup
	for range 20 {
		calls.Go(func() {
			word := awkwardRemoteName
			out, err := host.Run(t.Context(), hosts.Command{Argv: []string{tool, word}, Dir: dir, Stdin: word, Env: []string{"EXTRA=" + word}})
			if want := strings.Join([]string{dir, word, "two\nlines", word, word}, "|"); string(out) != want || err == nil || err.Error() != "tool: oops (exit status 3)" {
				t.Errorf("got %q and %v", out, err)
			}
		})
	}
	calls.Wait()
	if made, _ := os.ReadDir(dir); len(made) > 0 || server.Connections() != 1 {
		t.Errorf("made %v over %d connections, want nothing over one", made, server.Connections())
	}
}

func TestRemoteFilesAreReadOnlyInsideTheLogFolders(t *testing.T) {
	server, host := connectRemote(t)
	content := make([]byte, 4_500_000)
	_, _ = rand.Read(content)
	logs := filepath.Join(server.Home, "logs")
	log := filepath.Join(logs, awkwardRemoteName, "a.jsonl")
	succeeds(t, server.WriteFile("logs/"+awkwardRemoteName+"/a.jsonl", string(content)))
	succeeds(t, server.WriteFile("private/key", "secret"))
	succeeds(t, os.Symlink("../private/key", logs+"/link"))
	succeeds(t, os.Symlink("../private", logs+"/door"))

	if found := valueOf(host.Glob(t.Context(), logs, "*/*.jsonl"))(t); !slices.Equal(found, []string{log}) {
		t.Errorf("found %q", found)
	}
	file := valueOf(host.File(t.Context(), log))(t)
	rest := make([]byte, len(content))
	if n, err := file.ReadAt(rest, 7); !errors.Is(err, io.EOF) || !bytes.Equal(rest[:n], content[7:]) || file.Size() != int64(len(content)) {
		t.Errorf("read %d of %d bytes, %v", n, file.Size(), err)
	}
	if head := valueOf(host.ReadHead(t.Context(), log, 100))(t); !bytes.Equal(head, content[:100]) {
		t.Errorf("the head is %q", head)
	}
	for path, want := range map[string]error{
		logs + "/missing": fs.ErrNotExist, server.Home + "/private/key": fs.ErrPermission, logs + "/../private/key": fs.ErrPermission,
		logs + "/link": fs.ErrPermission, logs + "/door/key": fs.ErrPermission,
	} {
		if head, err := host.ReadHead(t.Context(), path, 100); !errors.Is(err, want) || len(head) > 0 {
			t.Errorf("%s gave %q and %v, want %v", path, head, err, want)
		}
	}
	upload := filepath.Join(server.Home, awkwardRemoteName, "new", "file")
	succeeds(t, host.Upload(t.Context(), upload, bytes.NewReader(content)))
	if !bytes.Equal(valueOf(os.ReadFile(upload))(t), content) || valueOf(os.Stat(upload))(t).Mode().Perm() != 0o600 {
		t.Error("the upload is damaged, or not private")
	}
}

func TestRemoteFoldersAgreeWithLocalOnes(t *testing.T) {
	server, host := connectRemote(t)
	local := hosts.Local(server.Environ())
	for _, name := range []string{awkwardRemoteName, "-rf", "..dots", "Zebra"} {
		succeeds(t, os.Mkdir(filepath.Join(server.Home, name), 0o700))
	}
	succeeds(t, os.Symlink("project", server.Home+"/shortcut"))
	succeeds(t, os.Symlink(server.Keys, server.Home+"/out"))
	want := valueOf(local.Folders(t.Context(), server.Home, 100))(t)
	if got := valueOf(host.Folders(t.Context(), server.Home, 100))(t); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for path, refusal := range map[string]error{
		"": nil, "~": nil, "~/shortcut": nil, awkwardRemoteName: nil, "-rf": nil,
		"out": hosts.ErrOutsideHome, "..": hosts.ErrOutsideHome, "/": hosts.ErrOutsideHome, ".bashrc": hosts.ErrNotFolder, "missing": fs.ErrNotExist,
	} {
		want, _ := local.ResolveFolder(t.Context(), path)
		if got, err := host.ResolveFolder(t.Context(), path); got != want || !errors.Is(err, refusal) {
			t.Errorf("%q gave %q and %v, want %q and %v", path, got, err, want, refusal)
		}
	}
}

func TestARemoteHostFailsAtOnceWhileCutAndComesBack(t *testing.T) {
	server, host := connectRemote(t)
	server.Cut()
	decktest.Eventually(t, "the cut to be noticed", func() bool { return host.Err() != nil })
	if _, err := host.LookPath(t.Context(), "sh"); unreachableReason(err) == "" {
		t.Errorf("a call gave %v", err)
	}
	if err := host.Connect(t.Context()); unreachableReason(err) != "the connection was closed" {
		t.Errorf("connecting gave %v", err)
	}
	server.Restore()
	succeeds(t, host.Connect(t.Context()))
	valueOf(host.LookPath(t.Context(), "sh"))(t)
}

func TestAHungRemoteHostIsGivenUpOnAndALateCommandIsNotRun(t *testing.T) {
	server, host := connectRemote(t)
	touch := hosts.Command{Argv: []string{valueOf(host.LookPath(t.Context(), "touch"))(t), "late"}, Dir: server.Home}
	server.Hang()
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := host.Run(ctx, touch); unreachableReason(err) == "" {
		t.Errorf("a call gave %v", err)
	}
	decktest.Eventually(t, "the hang to be noticed", func() bool { return unreachableReason(host.Err()) == "it stopped answering" })
	server.Restore()
	succeeds(t, host.Connect(t.Context()))
	if _, err := os.Stat(server.Home + "/late"); err == nil {
		t.Error("the command ran after its sender had given up")
	}
}

func TestARefusedLoginSaysWhyWithoutNamingTheHost(t *testing.T) {
	t.Parallel()
	for file, reason := range map[string]string{"authorized_keys": "refused the login", "known_hosts": "host key isn't known"} {
		server := sshserver.Start(t)
		succeeds(t, os.Truncate(filepath.Join(server.Keys, file), 0))
		down, _ := errors.AsType[*hosts.UnreachableError](remoteOf(t, server).Connect(t.Context()))
		if down == nil || !down.Refused || !strings.Contains(down.Reason, reason) || strings.Contains(down.Error(), "127.0.0.1") {
			t.Errorf("with no %s: %#v", file, down)
		}
	}
}

func TestTheOwnersOwnMasterConnectionIsUsedAndLeftOpen(t *testing.T) {
	t.Parallel()
	server := sshserver.Start(t)
	argv := slices.Insert(server.SSH(), 1, "-S", filepath.Join(server.Keys, "own"))
	master := server.Command(argv[0], slices.Concat([]string{"-M", "-N"}, argv[1:])...)
	succeeds(t, master.Start())
	t.Cleanup(func() { _, _ = master.Process.Kill(), master.Wait() })
	open := func() bool {
		return server.Command(argv[0], slices.Concat([]string{"-O", "check"}, argv[1:])...).Run() == nil
	}
	decktest.Eventually(t, "the owner's connection", open)
	// As with a second factor, a new login would fail.
	succeeds(t, os.Truncate(filepath.Join(server.Keys, "authorized_keys"), 0))

	here := hosts.Local([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")})
	host := valueOf(here.Remote(hosts.RemoteOptions{ID: "devbox", SSH: argv}))(t)
	succeeds(t, host.Connect(t.Context()))
	uploaded := host.Upload(t.Context(), server.Home+"/sent", strings.NewReader("text"))
	_, found := host.LookPath(t.Context(), "sh")
	host.Disconnect()
	if err := errors.Join(uploaded, found); err != nil || !open() || server.Connections() != 1 {
		t.Errorf("got %v, with %d connections", err, server.Connections())
	}
}
