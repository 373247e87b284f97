package codex

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
)

func TestBlankLinesCannotHideTheStartOfACommand(t *testing.T) {
	dialog := Adapter{}.Read(agent.ParseScreen(`• This needs your approval.


  Would you like to run the following command?

  Environment: local

  $ rm -rf ~/work


  Would you like to run the following command?

  $ ls


› 1. Yes, proceed (y)
  2. No, and tell Codex what to do differently (esc)

  Press enter to confirm or esc to cancel`)).Dialog
	if !strings.Contains(dialog.Detail, "$ rm -rf ~/work") || !strings.Contains(dialog.Detail, "$ ls") {
		t.Errorf("the owner is shown %q", dialog.Detail)
	}
}

func TestLocateFollowsARewindAndOpenItsHistory(t *testing.T) {
	const thread = "01a2ae00-a43d-7b42-8265-afed63392387"
	home := t.TempDir()
	place := func(recording, day, name string) string {
		content, err := os.ReadFile("testdata/logs/" + recording + ".jsonl")
		path := filepath.Join(home, ".codex", day, "rollout-"+name+".jsonl")
		if err != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, content, 0o600) != nil {
			t.Fatal("can't place", recording)
		}
		return path
	}
	host, search := hosts.Local([]string{"HOME=" + home}), agent.Search{Conversation: thread[:29]}
	first := place("commentary-compact", "sessions/2020/01/01", "2020-01-01T16-20-07-"+thread)
	reviewer := place("guardian", "sessions/2020/01/01", "2020-01-01T16-20-07-01a2adff-b15b-78d3-b484-e5c1859b7f05")
	if search.Found, search.Repeated = (Adapter{}).Locate(t.Context(), host, search), true; search.Found != first {
		t.Errorf("found %q", search.Found)
	}

	today := time.Now().Format("sessions/2006/01/02")
	second := place("rewind-resume", today, "2020-10-25T02-50-00-"+thread+"_01a2ae00-cd0b-71b1-82eb-e7b4e661a4bc")
	// The clocks have gone back in between.
	third := place("rewind-twice", today, "2020-10-25T02-10-00-"+thread+"_01a2ae02-bef7-73c2-85a2-1f8fa12281c4")
	log, err := Adapter{}.Open(t.Context(), host, Adapter{}.Locate(t.Context(), host, search))
	if err != nil || len(log) != 3 || log[0].Path != first || log[1].Path != second || log[2].Path != third {
		t.Errorf("got %+v, %v", log, err)
	}
	if log, err := (Adapter{}).Open(t.Context(), host, reviewer); len(log) != 0 || err != nil {
		t.Errorf("a reviewer's log opens as %+v, %v", log, err)
	}
}

func TestAnEditWithLinesMissingIsPartial(t *testing.T) {
	capture, err := os.ReadFile("testdata/screens/approve-two-files-100.txt")
	if err != nil {
		t.Fatal(err)
	}
	for screen, want := range map[string]bool{string(capture): false, strings.Replace(string(capture), "(+3 -0)", "(+30 -0)", 1): true} {
		if dialog := (Adapter{}).Read(agent.ParseScreen(screen)).Dialog; dialog.Partial != want {
			t.Errorf("Partial is %v for\n%s", dialog.Partial, dialog.Detail)
		}
	}
}
