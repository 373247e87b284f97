package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/decktest"
)

// tool runs a build tool in the checkout, with the developer's own caches.
func (d *deck) tool(env []string, program string, args ...string) string {
	d.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = decktest.Checkout(), append(os.Environ(), env...)
	var problems strings.Builder
	cmd.Stderr = &problems
	out, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", program, args, err, &problems)
	}
	return strings.TrimSpace(string(out))
}

// keepOnlyTools leaves these programs on the machine's PATH, and no others.
func (d *deck) keepOnlyTools(names ...string) {
	folder := filepath.Join(d.Home, "tools")
	d.must(os.Mkdir(folder, 0o700))
	for _, name := range names {
		path, err := d.Command("/bin/sh", "-c", `command -v "$0"`, name).Output()
		d.must(err)
		d.must(os.Symlink(strings.TrimSpace(string(path)), filepath.Join(folder, name)))
	}
	d.Env["PATH"] = folder
	d.must(d.WriteFile(".bash_profile", "PATH="+folder+"\n"))
}

// doTheMainJob sets up, loads the app, chats, approves, opens the terminal and outlives the daemon.
func (d *deck) doTheMainJob() {
	d.start()
	owner, _ := d.setUpLogin()
	var script string
	d.eventually("the app", func() bool {
		_, page := owner.fetch(http.MethodGet, "/", nil)
		script = regexp.MustCompile(`/assets/main-\w+\.js`).FindString(page)
		return script != ""
	})
	if status, _ := owner.fetch(http.MethodGet, script, nil); status != http.StatusOK {
		d.t.Errorf("%s gave %d", script, status)
	}
	s := d.open("claude")
	s.send("run: touch approved")
	s.choose(s.awaitPrompt("touch approved"), "Yes", "")
	s.awaitReply("The command step is over.")
	s.watch(100, 40).awaitOutput("over.")
	pid := s.view().PID
	d.crashAndRestart()
	if s.converse("still here"); s.view().PID != pid || !d.exists("approved") {
		d.t.Errorf("was pid %d, and is now %+v", pid, s.view())
	}
}

func TestTheArchiveNeedsNoGoOrNode(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.tool(nil, "go", "run", "./internal/tools/pack", "-version", "v9.8.7", "-into", d.Home, runtime.GOOS+"/"+runtime.GOARCH)
	name := filepath.Join(d.Home, "agentdeck-v9.8.7-"+runtime.GOOS+"-"+runtime.GOARCH)
	d.tool(nil, "tar", "-xzf", name+".tar.gz", "-C", d.Home)
	read := func(path string) string {
		content, err := os.ReadFile(path)
		d.must(err)
		return string(content)
	}
	if sums, want := read(d.Home+"/SHA256SUMS"), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(name+".tar.gz"))), filepath.Base(name)); sums != want {
		t.Errorf("the checksums are %q, want %q", sums, want)
	}
	notices := read(name+"/LICENSE") + read(name+"/THIRD-PARTY-NOTICES.txt")
	for _, words := range []string{"The Agent Deck authors", "The Go Authors", "go.etcd.io/bbolt v", "Ben Johnson", "@xterm/xterm"} {
		if !strings.Contains(notices, words) {
			t.Errorf("the licences lack %q", words)
		}
	}
	d.program = filepath.Join(name, "agentdeck")
	d.keepOnlyTools("tmux", "claude", "bash", "sh", "touch")
	if version := d.run("--version"); version != "v9.8.7\n" {
		t.Errorf("the version is %q", version)
	}
	d.doTheMainJob()
}

// Modules and npm packages come from the caches that scripts/test has filled, so nothing is fetched.
func TestGoInstallFromGit(t *testing.T) {
	t.Parallel()
	const module = "github.com/agentdeck/agentdeck"
	d := newDeck(t)
	repository := filepath.Join(d.Home, "repository")
	git := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_COUNT=3",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GIT_CONFIG_KEY_1=user.name", "GIT_CONFIG_VALUE_1=test", "GIT_CONFIG_KEY_2=user.email", "GIT_CONFIG_VALUE_2=noreply@example.com",
	}
	// The working files, so that a change is tested before it is committed.
	d.tool(git, "git", "init", "--quiet", "--bare", repository)
	for _, step := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--message", "Everything"}, {"tag", "v0.9.8"}} {
		d.tool(git, "git", append([]string{"--git-dir", repository, "--work-tree", "."}, step...)...)
	}
	d.tool(append(git,
		"GOPROXY=file://"+d.tool(nil, "go", "env", "GOMODCACHE")+"/cache/download", "GONOPROXY="+module, "GOSUMDB=off",
		"GOMODCACHE="+filepath.Join(d.Home, "modules"), "GOBIN="+d.Home, "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
	), "go", "install", module+"/cmd/agentdeck@latest")

	d.program = filepath.Join(d.Home, "agentdeck")
	if version := d.run("--version"); version != "v0.9.8\n" {
		t.Errorf("the version is %q", version)
	}
	d.Env["npm_config_offline"] = "true"
	for _, setting := range []string{"cache", "registry"} {
		d.Env["npm_config_"+setting] = d.tool(nil, "npm", "config", "get", setting)
	}
	d.doTheMainJob()
	if builds := strings.Count(d.log(), "Building it with npm"); builds != 1 {
		t.Errorf("two starts built the app %d times", builds)
	}
}
