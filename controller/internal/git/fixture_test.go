package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

// repo is a repository with one commit, in a scratch home.
type repo struct {
	Folder
	t    testing.TB
	home string
}

func newRepo(t testing.TB, host *hosts.Host) repo {
	t.Helper()
	home := must(host.ResolveFolder(t.Context(), "~"))(t)
	// The awkward name checks every script's quoting.
	r := repo{Folder: Folder{Host: host, Path: filepath.Join(home, "it's a $(repo) 저장소")}, t: t, home: home}
	must(0, os.Mkdir(r.Path, 0o700))(t)
	r.sh(`git init -q -b main; git config user.name Owner; git config user.email owner@example.com
		seq 20 >a.txt; seq 100 120 >b.txt; git add -A; git commit -qm start`)
	return r
}

func localRepo(t *testing.T) repo {
	t.Helper()
	t.Parallel()
	return newRepo(t, hosts.Local([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}))
}

// hereAndThere runs a test on this computer, and on a host behind a real SSH server.
func hereAndThere(t *testing.T, test func(*testing.T, repo)) {
	t.Parallel()
	t.Run("local", func(t *testing.T) { test(t, localRepo(t)) })
	t.Run("remote", func(t *testing.T) {
		t.Parallel()
		test(t, newRepo(t, sshserver.Connect(t)))
	})
}

// sh runs a script in the folder, as the owner or an agent would.
func (r repo) sh(script string) string {
	r.t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = r.Path, []string{"HOME=" + r.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repo) at(path string) repo {
	r.Path = path
	return r
}

func (r repo) addWorktree(name string) (Worktree, repo) {
	r.t.Helper()
	origin := must(r.Origin(r.t.Context()))(r.t)
	inside := r.at(filepath.Join(r.home, "worktrees", name))
	w := Worktree{Folder: inside.Folder, GitDir: origin.GitDir, Branch: BranchPrefix + name, Base: origin.Branch}
	must(0, w.Add(r.t.Context(), origin))(r.t)
	return w, inside
}

// fingerprint covers the name and content of every file in the folder, .git included.
func (r repo) fingerprint() string { return r.sh(`find . -type f -exec cksum {} + | sort`) }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.As(err, new(*api.Error)) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
