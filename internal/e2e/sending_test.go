package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
)

func TestMessagesArriveOnceAsText(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)
		awkward := []string{
			"!touch ran", "ends in a backslash\\", "look at @READ", "costs $HOME", "/usr/bin/env is missing", "# heading", "?",
			"한글과 中文 and 👩‍👩‍👧 ✅", "one\ntwo\n\nfour\nfive\nsix", "1. Yes\n2. No", "same", "same", "[Pasted text #1]",
			strings.TrimSpace(strings.Repeat("a long line of words ", 1000)),
		}
		var want []string
		for i := range 50 {
			text := fmt.Sprint("message ", i)
			if i < len(awkward) {
				text = awkward[i]
			}
			s.send(text)
			want = append(want, text)
		}
		last := s.send("cut \x1b[201~\r!touch ran\x03 here")
		want = append(want, "cut [201~\n!touch ran here")
		s.eventually("every message to be logged", func() bool { return len(s.chat().Queue) == 0 })
		s.awaitDelivery(last, api.DeliverySent)
		s.wantSaid(api.RoleUser, want...)
		if s.exists("ran") || strings.Contains(s.Model.LastTurn(), "pasted_content id") {
			t.Error("a message was run as a command, or passed on as pasted content")
		}
	})
}

func TestQueue(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)

		t.Log("a draft at the desk survives, and holds the queue")
		s.desk("-l", "half typed")
		s.awaitScreen("half typed")
		message := api.NewMessage{ID: "from-the-phone", Text: "say: wrong"}
		call[api.Delivery](s.deck, http.MethodPost, s.path+"/messages", message)
		cancelled := s.send("never mind")
		s.await("the hold", func(view api.Session) bool { return view.Draft == "half typed" && view.Queued == 2 })
		call[api.Delivery](s.deck, http.MethodPatch, s.path+"/messages/"+message.ID, api.MessageEdit{Text: "say: edited"})
		call[api.Delivery](s.deck, http.MethodDelete, s.path+"/messages/"+cancelled, nil)

		t.Log("the queue and the process outlive the daemon")
		pid := s.view().PID
		s.crashAndRestart()
		s.await("the hold", func(view api.Session) bool { return view.Draft == "half typed" && view.Queued == 1 && view.PID == pid })
		call[api.Session](s.deck, http.MethodPost, s.path+"/discard-draft", api.DraftDiscard{Draft: "half typed"})
		s.awaitReply("edited")

		t.Log("nothing is typed again, for a lost reply or after a restart")
		s.crashAndRestart()
		if again := call[api.Delivery](s.deck, http.MethodPost, s.path+"/messages", message); again.State != api.DeliverySent {
			t.Errorf("sending it again gave %+v", again)
		}

		t.Log("copy mode and another window in front don't take the message")
		s.MustTmux(t, "copy-mode", "-t", s.pane, ";", "new-window", "-t", s.pane, "cat > stolen")
		s.converse("to the agent")

		t.Log("stopping a turn leaves the way free")
		s.awaitDelivery(s.send("be slow"), api.DeliverySent)
		s.awaitState(api.StateWorking)
		s.run("interrupt", s.id)
		s.converse("after stopping")
		s.run("interrupt", s.id)
		s.send("fail hard")
		s.eventually("the error", func() bool { return len(s.said(api.RoleError)) == 1 })
		said := slices.DeleteFunc(s.said(api.RoleUser), func(text string) bool { return text == "be slow" })
		if want := []string{"say: edited", "say: to the agent", "say: after stopping", "fail hard"}; !slices.Equal(said, want) {
			t.Errorf("the owner said %q", said)
		}
	})
}

func TestVimModeDoesNotStrandAMessage(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	d.must(d.WriteFile(".claude/settings.json", `{"editorMode": "vim", "permissions": {"defaultMode": "default"}}`))
	s := d.open("claude")
	s.awaitScreen("INSERT")
	s.converse("inserting")
	s.desk("Escape")
	s.eventually("normal mode", func() bool { return !strings.Contains(s.screen(), "INSERT") })
	s.converse("normal")
	s.wantSaid(api.RoleUser, "say: inserting", "say: normal")
}

func TestACommandThatTheAgentRefusesFailsAndFreesTheBox(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("codex")
	refused := s.send("/nonsense")
	s.converse("next")
	if delivery := s.delivery(refused); delivery.State != api.DeliveryFailed || delivery.Text != "/nonsense" {
		t.Errorf("got %+v", delivery)
	}
	s.wantSaid(api.RoleUser, "say: next")
}

func TestAKillWhileTypingLosesAndDoublesNothing(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)
		jitter := rand.New(rand.NewPCG(3, 3))
		ids := map[string]string{}
		for i := range 6 {
			text := fmt.Sprint("say: round ", i)
			ids[text] = s.send(text)
			time.Sleep(time.Duration(jitter.IntN(150)) * time.Millisecond)
			s.crashAndRestart()
			s.eventually("the message to settle", func() bool {
				return slices.Contains([]api.DeliveryState{api.DeliverySent, api.DeliveryUnconfirmed}, s.delivery(ids[text]).State)
			})
			s.awaitState(api.StateIdle)
		}
		s.converse("the end")
		said := s.said(api.RoleUser)
		for text, id := range ids {
			count := len(slices.DeleteFunc(slices.Clone(said), func(other string) bool { return other != text }))
			if state := s.delivery(id).State; count > 1 || (count == 1) != (state == api.DeliverySent) {
				t.Errorf("%q is %s, and in the log %d times", text, state, count)
			}
		}
	})
}

func (s *session) upload(name string, content []byte) string {
	s.t.Helper()
	overSocket := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "unix", config.SocketPath(s.dataDir))
	}}}
	response, err := overSocket.Post("http://deck/api/v1"+s.path+"/attachments?name="+name, "", bytes.NewReader(content))
	s.must(err)
	defer response.Body.Close()
	var attachment api.Attachment
	s.must(json.NewDecoder(response.Body).Decode(&attachment))
	return attachment.ID
}

func TestAttachmentsReachTheModel(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)
		var photo bytes.Buffer
		s.must(png.Encode(&photo, image.NewGray(image.Rect(0, 0, 8, 8))))
		for _, message := range []api.NewMessage{
			{Text: "what is this?", Attachments: []string{s.upload("..%2F사진+1.png", photo.Bytes()), s.upload("notes.txt", []byte("a note"))}},
			{Attachments: []string{s.upload("alone.png", photo.Bytes())}},
		} {
			s.awaitDelivery(call[api.Delivery](s.deck, http.MethodPost, s.path+"/messages", message).ID, api.DeliverySent)
		}
		s.converse("seen")
		if turn := s.Model.LastTurn(); strings.Count(turn, "iVBORw0KGgo") != 2 || !strings.Contains(turn, "notes.txt") {
			t.Errorf("the model got %d images of 2, or no text file", strings.Count(turn, "iVBORw0KGgo"))
		}
		files, _ := filepath.Glob(filepath.Join(s.dataDir, "attachments", s.id, "*", "*"))
		for _, file := range files {
			if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("%s: %v, %v", file, info.Mode(), err)
			}
		}
		s.run("rm", s.id)
		if _, err := os.Stat(filepath.Join(s.dataDir, "attachments", s.id)); len(files) != 3 || err == nil {
			t.Errorf("stored %q, and after deletion: %v", files, err)
		}
	})
}
