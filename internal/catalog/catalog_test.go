package catalog

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentdeck/agentdeck/internal/store"
)

func builtIn() []string { return []string{"claude", "codex", "shell"} }

func sample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name, text string) Contents {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, name, text)
	return New(dir, builtIn(), nil).Read()
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := map[string]Contents{
		HostsFile: {Hosts: []Host{{
			ID: "devbox", Name: "Dev box", SSH: []string{"ssh", "-tt", "devbox"}, DefaultCwd: "/home/me",
			Agents: []HostAgent{{ID: "claude", Name: "claude", Agent: "claude", Command: "/home/me/.local/bin/claude-wrapper", Resume: []string{"--resume"}}},
		}}},
		ProfilesFile: {Profiles: []Profile{
			{ID: "logs", Name: "서버 로그", Description: "Café server logs", Command: []string{"tail", "-f", "app.log"}, KillCommand: []string{"docker", "stop", "app"}, Cwd: "~"},
			{ID: "work", Name: "Work Claude", Command: []string{"~/bin/claude-work"}, Agent: "claude", Home: "~/work-home"},
		}},
	}
	for name := range want {
		plain := sample(t, name)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
		for form, text := range map[string]string{
			"plain": plain, "byte order mark": "\ufeff" + plain, "UTF-16": wide, "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"),
			"comments":        "/* mine */\n" + strings.ReplaceAll(plain, `{"id"`, `{"//": "a note", "id"`) + "// the end",
			"trailing commas": strings.ReplaceAll(plain, `"]`, `",]`),
			"padded text":     strings.ReplaceAll(plain, `"name": "`, `"name": " \t`),
			"capital agent":   strings.ReplaceAll(plain, `"agent": "claude"`, `"agent": "Claude"`),
		} {
			if got := read(t, name, text); !reflect.DeepEqual(got, want[name]) {
				t.Errorf("%s, %s: got %+v", name, form, got)
			}
		}
	}
}

func TestAMistakeIsRefusedWithItsLineAndCause(t *testing.T) {
	const host = `"id": "a", "ssh": ["ssh", "secret"]`
	for _, c := range []struct{ file, text, want string }{
		{HostsFile, "", "line 1: the file is empty"},
		{HostsFile, "{" + host + "}", "line 1: the file must be a list"},
		{HostsFile, "[{" + host + "}\n{}]", "line 2: invalid character '{'"},
		{HostsFile, "[\n{" + host + "}\n", "line 2: the file ends too soon"},
		{HostsFile, "[{\n\"ssh\": [secret]}]", "line 2: the value at column 9 is not valid JSON"},
		{HostsFile, "[{" + host + "},\n{" + host + "}]", `line 2: the id "a" is used on line 1`},
		{HostsFile, "[{" + host + ",\n\"defaultcwd\": \"/\"}]", `line 2: there is no field "defaultcwd"`},
		{HostsFile, "[{" + host + ",\n\"ssh\": []}]", `line 2: "ssh" is given twice`},
		{HostsFile, "[{\"id\": \"a\",\n\"ssh\": \"ssh secret\"}]", `line 2: "ssh" must be a list`},
		{HostsFile, "[{\"id\": \"a\",\n\"ssh\": [\"ssh\", \"secret\", \"tmux\"]}]", "line 2: \"ssh\" can't be used: it must name one destination"},
		{HostsFile, `[{"id": "local", "ssh": ["ssh", "secret"]}]`, "stands for this computer"},
		{HostsFile, "[{" + host + ", \"agents\": [\n{\"id\": \"claude\", \"command\": \"claude --secret\"}]}]", `line 2: "command" must be one program`},
		{ProfilesFile, "[\n{\"command\": [\"top\"]}]", `line 2: this entry has no "id"`},
		{ProfilesFile, "[\n{\"id\": \"a\"}]", `line 2: "command" must name a program`},
		{ProfilesFile, `[{"id": "a b", "command": ["top"]}]`, "with no spaces"},
		{ProfilesFile, `[{"id": "a", "command": ["top", 5]}]`, "each in double quotes"},
		{ProfilesFile, `[{"id": "a", "command": ["top\u0000"]}]`, `can't hold \u0000`},
		{ProfilesFile, `[{"id": "a", "name": "\u001b[32mgreen", "command": ["top"]}]`, "control character"},
		{ProfilesFile, "[{\"id\": \"a\",\n\"name\": \"Caf\xe9\"}]", "line 2: this is not UTF-8"},
		{ProfilesFile, `[{"id": "a", "command": ["top"], "agent": "clod"}]`, "one of claude, codex, shell"},
		{ProfilesFile, `[{"id": "a", "command": ["top"], "home": "~/x"}]`, `needs "agent" too`},
		{ProfilesFile, `[{"id": "a", "command": ["top"], "cwd": "src"}]`, "must start with / or ~/"},
	} {
		got := read(t, c.file, c.text)
		if len(got.Mistakes) != 1 || len(got.Hosts)+len(got.Profiles) > 0 {
			t.Errorf("%s gave %+v", c.text, got)
		} else if text := got.Mistakes[0].Error(); !strings.HasPrefix(text, c.file) || !strings.Contains(text, c.want) || strings.Contains(text, "secret") {
			t.Errorf("%s gave %q, want %q", c.text, text, c.want)
		}
	}
}

func TestTheLastGoodVersionStaysEvenAcrossARestart(t *testing.T) {
	dir := t.TempDir()
	db, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	c := New(dir, builtIn(), db)
	want := func(when string, hosts, mistakes int) {
		t.Helper()
		if got := c.Read(); len(got.Hosts) != hosts || len(got.Mistakes) != mistakes {
			t.Errorf("%s: %+v", when, got)
		}
	}
	want("with no file", 0, 0)
	write(t, dir, HostsFile, sample(t, HostsFile))
	want("once written", 1, 0)
	write(t, dir, HostsFile, "[{")
	want("once broken", 1, 1)
	c = New(dir, builtIn(), db)
	want("after a restart", 1, 1)
	if err := os.Remove(filepath.Join(dir, HostsFile)); err != nil {
		t.Fatal(err)
	}
	want("once deleted", 0, 0)
}
