package hosts

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

func FuzzWordsReachTheRemoteProgramUnchanged(f *testing.F) {
	for _, seed := range []string{
		"", "plain", "a b", "it's", `"$(touch X)"`, "`touch X`", "#(touch X)", "한글 폴더", "a\nb\n\n", `\'; touch X; '\`, "%s%n", "!!", "-n", "*", "~", "\xff\x01\x81",
	} {
		f.Add(seed, "'"+seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, first, second string) {
		if strings.Contains(first+second, "\x00") || len(first+second) > 4000 {
			return
		}
		script := withArguments(`printf '%s\000' "$@"`, first, second)
		for _, loginShell := range []string{"/bin/sh", "/bin/bash"} {
			for _, command := range []string{script, forLoginShell(script)} {
				cmd := exec.CommandContext(t.Context(), loginShell, "-c", command)
				cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "HOME=" + dir}
				if out, err := cmd.Output(); err != nil || string(out) != first+"\x00"+second+"\x00" {
					t.Errorf("%s -c %q gave %q, %v", loginShell, command, out, err)
				}
			}
		}
		if made, _ := os.ReadDir(dir); len(made) > 0 {
			t.Fatalf("a word was run, and made %s", made[0].Name())
		}
	})
}

func TestTheOwnersSSHOptionsAreKeptBetweenOurs(t *testing.T) {
	c, err := parseSSH([]string{"ssh", "-ttAp2222", "-o", "ConnectTimeout=3", "me@box", "-J", "jump"})
	if err != nil {
		t.Fatal(err)
	}
	line := strings.Join(c.argv(sharing{path: "/tmp/50%/ssh"}, false, "true"), " ")
	want := "ControlMaster=no -A -p 2222 -o ConnectTimeout=3 -J jump -o ServerAliveInterval=15 -o ServerAliveCountMax=3 -o ConnectTimeout=10 -T -S /tmp/50%%/ssh -- me@box exec"
	if !strings.HasPrefix(line, "ssh -o BatchMode=yes") || !strings.Contains(line, want) {
		t.Errorf("got %s", line)
	}
	c, _ = parseSSH([]string{"ssh", "-o", "ControlPath=~/.ssh/%C", "box"})
	if argv := c.argv(sharing{path: "/ours", master: true}, false, ""); slices.Contains(argv, "-S") || slices.Contains(argv, "ControlMaster=yes") {
		t.Errorf("the owner's shared connection was replaced: %q", argv)
	}
}

func TestAnSSHCommandThatCannotWorkIsRefusedWithoutRepeatingIt(t *testing.T) {
	for cause, argv := range map[string][]string{
		"must start with":   nil,
		"no destination":    {"ssh secret"},
		"no remote command": {"ssh", "secret", "tmux"},
		"one word":          {"ssh", "secret -p 22"},
		"needs a value":     {"ssh", "secret", "-p"},
		`"-N" can't`:        {"ssh", "-N", "secret"},
	} {
		if _, err := Local(nil).Remote(RemoteOptions{SSH: argv}); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v, want %q", argv, err, cause)
		}
	}
}

func TestSkewIsZeroOnlyWhenTheClocksMayAgree(t *testing.T) {
	asked := time.Unix(1000, 400e6)
	for reading, want := range map[string]time.Duration{
		"1000.450000000": 0, "1000.N": 0, "nonsense": 0,
		"1060.450000000": time.Minute, "940.450000000": -time.Minute, "1060.N": time.Minute + 50*time.Millisecond,
	} {
		if got := measureSkew(reading, asked, asked.Add(100*time.Millisecond)); got != want {
			t.Errorf("%s gave %v, want %v", reading, got, want)
		}
	}
}
