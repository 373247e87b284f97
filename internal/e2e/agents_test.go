package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

// install puts a program first on the machine's PATH.
func (d *deck) install(name, program string) {
	d.t.Helper()
	d.must(d.WriteFile("bin/"+name, program))
	d.Env["PATH"] = filepath.Join(d.Home, "bin") + ":" + d.Env["PATH"]
}

func (d *deck) offered() (ids []string) {
	d.t.Helper()
	for _, choice := range call[api.Choices](d, http.MethodGet, "/choices", nil).Agents {
		ids = append(ids, choice.ID)
	}
	return ids
}

func TestPi(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	d.must(d.WriteFile(".pi/agent/extensions/ask.js", `export default (pi) => pi.registerCommand("ask", {
		handler: async (_, ctx) => ctx.ui.notify("It was " + await ctx.ui.confirm("Careful", "Remove the build folder?")) })`))
	s := d.open("pi")
	messages := []string{"!touch ran", "two\nlines \\", strings.Repeat("long 한글 ", 300) + "@README"}
	for _, text := range messages {
		s.send(text)
	}
	s.converse("done")
	s.wantSaid(api.RoleUser, append(messages, "say: done")...)
	if d.exists("ran") {
		t.Error("a message ran as a command")
	}

	t.Log("an extension's question is a prompt, and holds the queue")
	s.send("/ask")
	prompt := s.awaitPrompt("Remove the build folder?")
	s.send("be slow")
	s.choose(prompt, "No", "")
	s.awaitScreen("It was false")
	s.awaitScreen("Working")
	s.run("interrupt", s.id)
	s.awaitState(api.StateIdle)

	t.Log("the chat follows /new")
	s.send("/new")
	s.eventually("an empty chat", func() bool { return len(s.chat().Messages) == 0 })
	s.converse("afresh")
	s.wantSaid(api.RoleAssistant, "afresh")
}

func TestAgentsKnownOnlyByTheirLogs(t *testing.T) {
	t.Parallel()
	standIn, err := os.ReadFile("testdata/standin.cjs")
	if err != nil {
		t.Fatal(err)
	}
	for agent, resumeFlag := range map[string]string{"kimi": "-S session_", "codebuddy": "--resume ", "reasonix": "--resume"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			d := newDeck(t)
			d.install(agent, string(standIn))
			d.start()
			if offered := d.offered(); !slices.Equal(offered, []string{"claude", "codex", "pi", agent, "shell"}) {
				t.Errorf("offered %q", offered)
			}
			one := d.create(api.NewSession{Agent: agent, Cwd: d.Project, Prompt: "say: apples"})
			one.choose(one.awaitPrompt("Do you trust"), "Yes", "")
			one.awaitReply("apples")
			other := d.open(agent)
			if chat := other.chat(); chat.Log != "" {
				t.Errorf("a session that has said nothing has the chat %+v", chat)
			}
			first := other.send("say: pears")
			other.awaitReply("pears")
			if queue := other.chat().Queue; len(queue) > 0 {
				t.Errorf("%s is in the log, and still %s", first, queue[0].State)
			}

			d.run("stop", one.id)
			d.run("resume", one.id)
			one.converse("more apples")
			one.wantSaid(api.RoleAssistant, "apples", "more apples")
			other.wantSaid(api.RoleAssistant, "pears")
			if launches, _ := os.ReadFile(filepath.Join(d.Home, "launches")); !strings.Contains(string(launches), agent+" "+resumeFlag) {
				t.Errorf("it was started as\n%s", launches)
			}
			if d.exists("../hasty") {
				t.Error("an Enter came too soon after its paste")
			}
		})
	}
}
