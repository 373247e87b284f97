package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

func TestApprovals(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)

		t.Log("a message waits behind a prompt, and a reason goes ahead of it")
		s.send("run: touch refused")
		prompt := s.awaitPrompt("touch refused")
		waiting := s.send("no, do not run it")
		wantCode(t, s.answer(api.Answer{Prompt: "another", Options: []int{0}}), api.CodePromptChanged)
		wantCode(t, s.answer(api.Answer{Prompt: prompt.ID, Options: []int{9}}), api.CodeBadRequest)
		wantCode(t, s.answer(api.Answer{Prompt: prompt.ID, Key: api.KeyEnter}), api.CodeBadRequest)
		if state := s.delivery(waiting).State; state != api.DeliveryQueued {
			t.Errorf("the message is %s while a prompt is open", state)
		}
		s.choose(prompt, "No", "use the staging folder")
		s.awaitReply("You said: no, do not run it")
		s.wantSaid(api.RoleUser, "run: touch refused", "use the staging folder", "no, do not run it")
		if s.exists("refused") {
			t.Error("the refused command ran")
		}

		t.Log("the same words three times are three prompts")
		s.send("run thrice: echo x >> count")
		first := s.awaitPrompt("echo x")
		s.choose(first, "Yes", "")
		wantCode(t, s.answer(api.Answer{Prompt: first.ID, Options: []int{0}}), api.CodePromptChanged)
		second := s.awaitPrompt("echo x")
		s.deskOn(second, "Enter")
		third := s.await("the third prompt", func(view api.Session) bool { return view.Prompt != nil && view.Prompt.ID != second.ID }).Prompt
		wantCode(t, s.answer(api.Answer{Prompt: second.ID, Options: []int{0}}), api.CodePromptChanged)
		s.choose(third, "No", "")
		s.awaitState(api.StateIdle)
		if count, _ := os.ReadFile(filepath.Join(s.Project, "count")); string(count) != "x\nx\n" {
			t.Errorf("two approvals ran the command to give %q", count)
		}

		t.Log("an edit shows its lines")
		s.send("edit the file")
		s.awaitPrompt("world")
		s.run("answer", s.id, "1")
		s.awaitReply("The edit step is over.")

		t.Log("a menu in an answer is only text")
		menu := "Do you want to proceed?\n\n```\n❯ 1. Yes\n› 2. No\n\nenter to confirm · esc to cancel\nOverwrite? [y/N]\n```"
		s.converse(menu)
		s.converse("still taking messages")
	})
}

func TestClaudeQuestions(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("claude")
	answered := func(words string) {
		t.Helper()
		s.awaitState(api.StateIdle)
		s.eventually("the model to hear "+words, func() bool { return strings.Contains(s.Model.LastTurn(), words) })
	}
	s.send("ask me one")
	s.choose(s.awaitPrompt("Which database"), "SQLite", "")
	answered(`=\"SQLite\"`)

	s.send("ask me one")
	prompt := s.awaitPrompt("Which database")
	wantCode(t, s.answer(api.Answer{Prompt: prompt.ID, Options: []int{3}}), api.CodeBadRequest)
	s.choose(prompt, "Type something", "둘 다 아님, use DuckDB")
	answered("둘 다 아님, use DuckDB")

	s.send("ask me many")
	s.deskOn(s.awaitPrompt("Which checks"), "2")
	prompt = s.await("the desk's tick", func(view api.Session) bool { return view.Prompt != nil && view.Prompt.Options[1].Checked }).Prompt
	s.must(s.answer(api.Answer{Prompt: prompt.ID, Options: []int{0, 2, 3}, Text: "Fuzzing"}))
	answered("Lint, E2E, Fuzzing")

	t.Log("a draft at the desk holds the keyboard until it is discarded")
	s.send("run: touch held")
	s.awaitPrompt("touch held")
	s.MustTmux(t, "set-buffer", "half typed", ";", "paste-buffer", "-p", "-t", s.pane)
	view := s.await("the draft", func(view api.Session) bool { return view.Draft == "half typed" && view.Prompt != nil })
	if view.Prompt.Kind != api.PromptUnknown {
		t.Errorf("a held menu is offered as %s", view.Prompt.Kind)
	}
	call[api.Session](s.deck, "POST", s.path+"/discard-draft", api.DraftDiscard{Draft: "half typed"})
	s.await("the menu", func(view api.Session) bool { return view.Prompt != nil && view.Prompt.Kind == api.PromptMenu })
	if s.exists("held") {
		t.Error("discarding the draft approved the command")
	}
}

func TestCodexQuestionTakesANote(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("codex")
	s.awaitDelivery(s.send("/plan"), api.DeliveryTyped)
	s.send("ask me one")
	s.choose(s.awaitPrompt("Which database"), "None of the above", "use DuckDB")
	s.awaitReply("Thanks for choosing.")
	if !strings.Contains(s.Model.LastTurn(), "use DuckDB") {
		t.Error("the model never got the note")
	}
}

func TestTrustIsTheOwnersToGive(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		d := startDeck(t)
		folder := filepath.Join(d.Home, "새 폴더 #(touch X)")
		d.must(d.Command("git", "init", "--quiet", folder).Run())
		s := d.create(api.NewSession{Agent: agent, Cwd: folder, Prompt: "say: trusted"})
		prompt := s.awaitPrompt("Trust this folder?")
		if view := s.view(); view.Queued != 1 {
			t.Errorf("%d messages wait behind the trust dialog", view.Queued)
		}
		s.choose(prompt, map[string]string{"claude": "Yes, I trust", "codex": "Trust and"}[agent], "")
		s.awaitReply("trusted")
		s.wantSaid(api.RoleUser, "say: trusted")
	})
}

func TestShellYesNo(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	s.send(`read -p 'Line? [y/N] ' a; read -n1 -p 'Key? [Y/n] ' b; echo; read -p 'Last (yes/no)? ' c; echo "got $a $b $c."`)
	line := s.awaitPrompt("Line?")
	if line.Kind != api.PromptYesNo || *line.Selected != 1 {
		t.Errorf("got %+v", line)
	}
	later := s.send("echo later")
	s.choose(line, "Yes", "")
	question := func(words string) *api.Prompt {
		return s.await(words, func(view api.Session) bool { return view.Prompt != nil && view.Prompt.Question == words }).Prompt
	}
	s.choose(question("Key?"), "No", "")
	s.choose(question("Last"), "Yes", "")
	s.awaitDelivery(later, api.DeliveryTyped)
	if lines := strings.Split(s.screen(), "\n"); !slices.Contains(lines, "got y n yes.") {
		t.Errorf("the screen is %q", lines)
	}
}

func TestAOneKeyAnswerLeavesNoEnterForTheNextQuestion(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	s.send(`read -n1 -p 'Key? [y/N] ' a; until [ -e go ]; do sleep 0.1; done; echo; read -p 'Erase it? [Y/n] ' b; echo "got $a $b."`)
	s.choose(s.awaitPrompt("Key?"), "Yes", "")
	s.must(s.WriteFile("project/go", ""))
	s.choose(s.await("the second question", func(view api.Session) bool { return view.Prompt != nil && view.Prompt.Question == "Erase it?" }).Prompt, "No", "")
	s.awaitScreen("got y n.")
}

func TestAnAgentStartedByHandInAShellHasItsMenusRead(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	s.send("codex --no-daemon 'run: touch approved'")
	prompt := s.awaitPrompt("touch approved")
	held := s.send("no, do not run it")
	// An arrow takes its turn at the keyboard, so the queue has had its chance by the time that it returns.
	s.must(s.answer(api.Answer{Prompt: prompt.ID, Key: api.KeyDown}))
	if state := s.delivery(held).State; state != api.DeliveryQueued {
		t.Errorf("the message is %s", state)
	}
	s.choose(prompt, "No", "")
	s.awaitScreen("You canceled")
	if s.exists("approved") {
		t.Error("the command ran")
	}
}

func TestAScreenThatNoAdapterKnowsReachesTheOwner(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.must(d.WriteFile("wrapper", "#!/bin/sh\necho 'Your company login has expired.'\necho 'Press Return to go on'\nread x\nclaude \"$@\"\n"))
	d.Env["AGENT_DECK_CLAUDE_BIN"] = filepath.Join(d.Home, "wrapper")
	d.start()
	s := d.create(api.NewSession{Agent: "claude", Cwd: d.Project, Prompt: "say: through the wrapper"})
	if prompt := s.awaitPrompt("company login has expired"); prompt.Kind != api.PromptUnknown {
		t.Errorf("got %+v", prompt)
	}
	d.run("answer", s.id, "--key", "enter")
	s.awaitReply("through the wrapper")
	// The wrapper's pid is not Claude's, and /clear is still followed.
	s.send("/clear")
	s.converse("after clear")
	s.wantSaid(api.RoleAssistant, "after clear")
}
