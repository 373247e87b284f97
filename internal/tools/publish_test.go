package tools

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// clone is a scratch repository that holds the scripts under test, in one clean commit.
type clone struct {
	t   *testing.T
	dir string
}

func newClone(t *testing.T) clone {
	t.Parallel()
	c := clone{t, t.TempDir()}
	if err := os.CopyFS(filepath.Join(c.dir, "scripts"), os.DirFS("../../scripts")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".gitignore", ".gitleaks.toml", "go.mod", "internal/tools/release.mod", "internal/tools/release.sum"} {
		content, err := os.ReadFile(filepath.Join("../..", name))
		if err != nil {
			t.Fatal(err)
		}
		c.write(name, string(content))
	}
	c.passes("git init -q && git config user.name test && git config user.email 1+test@users.noreply.github.com && git add -A && git commit -qm first")
	return c
}

func (c clone) write(name, content string) {
	path := filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

func (c clone) run(script string) (string, error) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = c.dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	for _, pair := range os.Environ() {
		if !strings.HasPrefix(pair, "GIT_") {
			cmd.Env = append(cmd.Env, pair)
		}
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (c clone) passes(script string) {
	c.t.Helper()
	if out, err := c.run(script); err != nil {
		c.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (c clone) refuses(script, words string) string {
	c.t.Helper()
	out, err := c.run(script)
	if err == nil || !strings.Contains(out, words) {
		c.t.Errorf("%s gave %v and\n%s\nwant a refusal with %q", script, err, out, words)
	}
	return out
}

// The secrets are put together here, so that this file holds none.
func madeUpToken() string { return "ghp" + "_" + (rand.Text() + strings.ToLower(rand.Text()))[:36] }

func TestTheHookRefusesWhatIsPrivate(t *testing.T) {
	c := newClone(t)
	c.passes("scripts/setup-hooks && scripts/setup-hooks")
	token := madeUpToken()
	c.write("notes.txt", strings.Join([]string{
		token, "/Users" + "/jkim/work", "https://x7k2m9q1-7718.asse.devtunnels" + ".ms", "http://localhost:7717/login#" + rand.Text() + rand.Text(),
		"otpauth://totp/Deck?secret" + "=" + rand.Text(),
	}, "\n"))
	// What is staged counts, whatever the file holds by now.
	out := c.refuses("git add notes.txt && echo mended >notes.txt && git commit -m notes", "github-pat")
	for _, rule := range []string{"personal-home-folder", "dev-tunnel-address", "login-link", "totp-secret"} {
		if !strings.Contains(out, rule) || strings.Contains(out, token) {
			t.Errorf("want %s, and no secret, in\n%s", rule, out)
		}
	}
	c.passes("git add notes.txt")
	for _, name := range []string{"deck.db", "my files/.env", ".claude/settings.local.json", "hosts.json", "id_ed25519"} {
		c.write(name, "private")
		c.refuses("git add -f '"+name+"' && git commit -m state", name)
		c.passes("git rm -q --cached '" + name + "'")
	}
	c.refuses("git commit -m notes --author 'Someone <someone@example.com>'", "someone@example.com")
	c.passes("git commit -m notes && scripts/check-release")
}

func TestHooksInUseAreLeftAlone(t *testing.T) {
	c := newClone(t)
	c.refuses("git config core.hooksPath .husky && scripts/setup-hooks", "already .husky")
	c.passes(`test "$(git config core.hooksPath)" = .husky && git config --unset core.hooksPath`)
	c.write(".git/hooks/commit-msg", "#!/bin/sh\n")
	c.refuses("chmod +x .git/hooks/commit-msg && scripts/setup-hooks", "commit-msg is in use")
	c.passes("! git config core.hooksPath")
}

func TestAReleaseIsCheckedThroughItsHistory(t *testing.T) {
	c := newClone(t)
	const undo = " && git revert --no-edit HEAD && scripts/check-release"
	c.write("notes.txt", madeUpToken())
	c.refuses("git add notes.txt && git commit -qm token"+undo, "github-pat")
	c.write("이름/deck.db", "private")
	c.refuses("git reset -q --hard HEAD~2 && git add -f 이름 && git commit -qm state"+undo, "deck.db")
	c.refuses("git reset -q --hard HEAD~2 && git -c user.email=someone@example.com commit -q --allow-empty -m mine && scripts/check-release", "someone@example.com")
}
