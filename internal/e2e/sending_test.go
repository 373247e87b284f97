package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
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
	"sync"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
)

var raceRounds = flag.Int("rounds", 15, "messages per agent in TestSendingAmongApprovals")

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

// Every message makes the model ask for approval after a random wait, while further messages are being typed.
func TestSendingAmongApprovals(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)
		ctx, stop := context.WithCancel(t.Context())
		var denier sync.WaitGroup
		defer denier.Wait()
		defer stop()
		var denied int
		denier.Go(func() {
			for jitter := rand.New(rand.NewPCG(1, 1)); ctx.Err() == nil; time.Sleep(time.Duration(jitter.IntN(150)) * time.Millisecond) {
				view, err := s.api.Session(ctx, s.id)
				if err != nil || view.Prompt == nil {
					continue
				}
				no := slices.IndexFunc(view.Prompt.Options, func(option api.Option) bool { return option.Deny })
				if _, err := s.api.Answer(ctx, s.id, api.Answer{Prompt: view.Prompt.ID, Options: []int{no}}); err == nil {
					denied++
				}
			}
		})
		var want []string
		jitter := rand.New(rand.NewPCG(2, 2))
		for i := range *raceRounds {
			want = append(want, fmt.Sprint("run later: touch approved-", i))
			id := s.send(want[i])
			// Keep the queue short, so that the moment of typing is as random as the moment of asking.
			s.eventually("the message to leave the queue", func() bool { return s.delivery(id).State != api.DeliveryQueued })
			time.Sleep(time.Duration(jitter.IntN(500)) * time.Millisecond)
		}
		s.eventually("every message to be logged", func() bool { return len(s.chat().Queue) == 0 })
		s.awaitState(api.StateIdle)
		stop()
		denier.Wait()
		s.wantSaid(api.RoleUser, want...)
		if approved, _ := filepath.Glob(filepath.Join(s.Project, "approved-*")); len(approved) > 0 || denied == 0 {
			t.Errorf("%d prompts were denied, and these ran: %q", denied, approved)
		}
		t.Logf("%d messages, %d approvals denied", len(want), denied)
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
