package agent

import "testing"

func TestShows(t *testing.T) {
	const text = "Fix the 로그인 bug\tin auth.go, then run the tests 👩‍💻"
	for draft, want := range map[string]bool{
		"Fix the 로그인 bug    in\nauth.go, then run the tests 👩💻": true,
		"then run the tests":            true,
		"[Pasted Content 8894 chars]":   true,
		"[Image #1] Fix the 로그인":        true,
		"":                              false,
		"half typed Fix the 로그인 bug":    false,
		"[Pasted Content 9 chars] oops": false,
	} {
		if got := Shows(draft, text); got != want {
			t.Errorf("%q gave %v", draft, got)
		}
	}
}

func TestIsSlashCommand(t *testing.T) {
	for text, want := range map[string]bool{
		"/clear": true, "/model opus": true, "/plugin:do-it\nnow": true,
		"/usr/bin/env fails": false, "/ alone": false, "see /clear": false, "//comment": false,
	} {
		if got := IsSlashCommand(text); got != want {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func TestDraftLeavesOutPlaceholders(t *testing.T) {
	for box, want := range map[string]string{
		"❯\u00a0\x1b[7m \x1b[0m":                              "",
		"❯\u00a0\x1b[7mP\x1b[0;2mress up to edit\x1b[0m":      "",
		"› \x1b[2mAsk Codex to do anything\x1b[0m":            "",
		"❯\u00a0\x1b[7ma\x1b[0m":                              "a",
		"❯\u00a0/mod\x1b[7me\x1b[0;2ml\x1b[0m":                "/mod",
		"› \x1b[38;2;2;2;2mtrue colour\x1b[39m\n  is not dim": "true colour\nis not dim",
	} {
		screen := ParseScreen(box)
		if got := screen.Draft(0, len(screen.Lines)); got != want {
			t.Errorf("%q gave %q, want %q", box, got, want)
		}
	}
}
