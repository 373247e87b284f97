package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/store"
)

// room is a test's handle on one room.
type room struct {
	*deck
	id string
}

func (d *deck) newRoom(name string) room {
	d.t.Helper()
	return room{d, runJSON[api.Room](d, "room", "new", name, "--root", d.Project).ID}
}

func (r room) add(agent string, flags ...string) *session {
	r.t.Helper()
	member := runJSON[api.RoomMember](r.deck, append([]string{"room", "add", r.id, agent}, flags...)...)
	return &session{deck: r.deck, id: member.Session, path: client.SessionPath(member.Session), pane: "=adeck-" + member.Session + ":"}
}

func (r room) say(text string, to ...string) int64 {
	r.t.Helper()
	return call[api.RoomMessage](r.deck, http.MethodPost, client.RoomPath(r.id)+"/messages", api.NewRoomMessage{Text: text, To: to}).Number
}

func (r room) since(number int64) api.RoomChat {
	r.t.Helper()
	return call[api.RoomChat](r.deck, http.MethodGet, fmt.Sprintf("%s/messages?from=%d", client.RoomPath(r.id), number), nil)
}

// awaitStates waits until a message's deliveries are in these states, as in "working waiting".
func (r room) awaitStates(number int64, want string) {
	r.t.Helper()
	r.eventually("the deliveries to be "+want, func() bool {
		var states []string
		for _, d := range r.since(number).Messages[0].Deliveries {
			states = append(states, string(d.State))
		}
		return strings.Join(states, " ") == want
	})
}

// wantReplies waits for the room to come to rest, and compares what members have said since a message.
func (r room) wantReplies(number int64, want ...string) {
	r.t.Helper()
	r.eventually("the room to rest", func() bool { return r.since(number).Room.Backlog == 0 })
	var got []string
	for _, message := range r.since(number).Messages {
		if message.Speaker == api.SpeakerMember {
			got = append(got, message.From+": "+message.Text)
		}
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("the members said\n%q, want\n%q\n%s", got, want, r.run("room", "log", r.id))
	}
}

// relayed returns the texts that Agent Deck has typed into a session and that have these words.
func (s *session) relayed(words string) []string {
	s.t.Helper()
	return slices.DeleteFunc(append(s.said(api.RolePeer), s.said(api.RoleUser)...), func(text string) bool { return !strings.Contains(text, words) })
}

// asItself calls the daemon as a program inside the session would.
func (s *session) asItself() *client.Client {
	s.t.Helper()
	_, token, _ := strings.Cut(s.MustTmux(s.t, "show-environment", "-t", "=adeck-"+s.id, "AGENT_DECK_TOKEN"), "=")
	return client.New(s.dataDir, strings.TrimSpace(token))
}

func TestRoomModesAndTheHopLimit(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.Env["AGENT_DECK_MESSAGING"] = "1"
	d.start()
	r := d.newRoom("출시 준비")
	minsu, ming := r.add("claude", "--name", "민수"), r.add("codex", "--name", "小明")

	t.Log("serial: an email address is no mention, so both get it, and the second sees the first's answer")
	r.wantReplies(r.say("ask 철수@민수.kr or li@小明.cn, then say: one"), "민수: one", "小明: one")
	if got := ming.relayed("From the agent \"민수\":\n> one"); len(got) != 1 {
		t.Errorf("the second member was given %q", ming.relayed(""))
	}

	t.Log("serial: skip and cancel")
	slow := r.say("@小明请先看 @민수님도 be slow")
	r.awaitStates(slow, "working waiting")
	d.run("room", "skip", r.id)
	r.awaitStates(slow, "skipped working")
	ming.awaitState(api.StateIdle)
	d.run("room", "cancel", r.id)
	minsu.awaitState(api.StateIdle)
	r.wantReplies(slow)

	t.Log("parallel, switched to in the middle of a round")
	slow = r.say("@all be slow")
	r.awaitStates(slow, "working waiting")
	d.run("room", "mode", r.id, "parallel")
	r.awaitStates(slow, "working working")
	d.run("room", "cancel", r.id)

	t.Log("the fourth hop is held")
	chain := r.say("say: @小明 say: @민수 say: @小明 say: @민수 say: never", "민수")
	r.wantReplies(chain, "민수: @小明 say: @민수 say: @小明 say: @민수 say: never", "小明: @민수 say: @小明 say: @민수 say: never",
		"민수: @小明 say: @민수 say: never", "小明: @민수 say: never")
	if log := d.run("room", "log", r.id, "--tail", "2"); !strings.Contains(log, "민수: held") || !strings.Contains(log, "until you speak") || !r.since(chain).Room.Paused {
		t.Errorf("the limit doesn't show in:\n%s", log)
	}

	t.Log("the owner's word lifts it, and a member that uses the tool isn't posted twice")
	r.wantReplies(r.say(`mcp: say_in_agent_deck_room {"text":"say: by tool","to":["민수"]}`, "小明"), "小明: say: by tool", "민수: by tool")

	t.Log("claim: two at the same moment")
	d.run("room", "mode", r.id, "claim")
	offer := r.say("be slow")
	r.awaitStates(offer, "working working")
	var claims [2]api.RoomMessage
	var both sync.WaitGroup
	for i, member := range []*client.Client{minsu.asItself(), ming.asItself()} {
		both.Go(func() { claims[i], _ = member.Say(t.Context(), r.id, api.NewRoomMessage{Text: "[claim] mine"}) })
	}
	both.Wait()
	if outcomes := claims[0].Claim + " " + claims[1].Claim; outcomes != "won lost" && outcomes != "lost won" {
		t.Fatalf("the claims came out as %+v", claims)
	}
	r.awaitStates(offer, "working working waiting waiting")
	d.run("room", "cancel", r.id)

	t.Log("claim: a whole round")
	offer = r.say("say: [claim] on it")
	r.awaitStates(offer, "done done done done")
	if work, review := len(minsu.relayed("Your claim came first")), len(ming.relayed("Review that work")); work != review ||
		len(ming.relayed("Your claim came first")) != 1-work || len(minsu.relayed("Review that work")) != 1-work {
		t.Errorf("one must work and the other review:\n%s", d.run("room", "log", r.id))
	}
}

func TestARoomLosesAndDoublesNothingWhenTheDaemonIsKilled(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	r := d.newRoom("crash")
	claude, codex := r.add("claude"), r.add("codex")
	claude.awaitState(api.StateIdle)
	codex.awaitState(api.StateIdle)

	d.run("room", "say", "crash", "say: one", "--id", "first")
	d.crashAndRestart()
	first := runJSON[api.RoomMessage](d, "room", "say", "crash", "say: one", "--id", "first").Number
	r.eventually("the first answer", func() bool { return r.since(first).Room.Last > first })
	d.crashAndRestart()
	r.wantReplies(first, "claude: one", "codex: one")

	t.Log("a member speaks as itself, and can do nothing else")
	said := r.say("run: " + binary() + " room say 'from my shell'; " + binary() + " room archive crash")
	claude.choose(claude.awaitPrompt("room say"), "Yes", "")
	codex.choose(codex.awaitPrompt("room say"), "Yes", "")
	r.wantReplies(said, "claude: from my shell", "codex: from my shell")
	other := d.newRoom("other")
	_, err := claude.asItself().Say(t.Context(), other.id, api.NewRoomMessage{Text: "hello"})
	wantCode(t, err, api.CodeForbidden)

	t.Log("a turn ends while the daemon is down, with another message waiting")
	second := r.say("@claude write: report.md two")
	r.say("say: three")
	claude.awaitPrompt("report.md")
	d.signal(syscall.SIGKILL)
	d.eventually("the file", func() bool {
		claude.desk("Enter") // a dialog ignores keys for its first moment
		return d.exists("report.md")
	})
	d.start()
	r.wantReplies(second, "claude: Wrote report.md.", "claude: three", "codex: three")
	if got, other := claude.relayed("Agent Deck room"), codex.relayed("Agent Deck room"); len(got) != 4 || len(other) != 3 || strings.Contains(got[3], "say: one") {
		t.Errorf("the members were given\n%q and\n%q", got, other)
	}
	r.eventually("the artifact", func() bool { return strings.HasSuffix(d.run("room", "artifacts", "crash"), "/report.md (claude)\n") })

	t.Log("a member whose session had just started is not lost")
	d.signal(syscall.SIGKILL)
	db, err := store.Open(d.dataDir)
	d.must(err)
	d.must(db.Update(func(tx *bbolt.Tx) error {
		rooms := tx.Bucket([]byte("rooms"))
		return rooms.Put([]byte(r.id), bytes.ReplaceAll(rooms.Get([]byte(r.id)), []byte(codex.id), nil))
	}))
	d.must(db.Close())
	d.start()

	t.Log("archive, restore and delete")
	d.run("room", "archive", "crash")
	if a, b := claude.view(), codex.view(); !a.Archived || !b.Archived || a.State != api.StateExited || b.State != api.StateExited {
		t.Errorf("archiving left %+v and %+v", a, b)
	}
	d.refuses("archived", "room", "say", "crash", "hello")
	d.run("room", "restore", "crash")
	r.wantReplies(r.say("@codex say: back"), "codex: back")
	if view := claude.view(); view.Archived || view.State != api.StateExited {
		t.Errorf("the member that wasn't needed is %+v", view)
	}
	d.refuses("add --yes", "room", "rm", "crash")
	if d.run("room", "rename", "crash", "over"); codex.view().Name != "codex (over)" {
		t.Errorf("the session is still called %q", codex.view().Name)
	}
	d.run("room", "rm", "over", "--yes")
	if sessions, rooms := runJSON[[]api.Session](d, "ls"), runJSON[[]api.Room](d, "room", "ls"); len(sessions) != 0 || len(rooms) != 1 || !d.exists("report.md") {
		t.Errorf("deleting left %+v and %+v", sessions, rooms)
	}
}

var roomKills = flag.Int("room-kills", 2, "how often TestARoomKilledAtRandom kills the daemon")

// A kill between storing "typing" and the paste leaves the queue unsure, so it reports the message and doesn't retype it.
func TestARoomKilledAtRandom(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	r := d.newRoom("random")
	members := map[string]*session{"claude": r.add("claude"), "codex": r.add("codex")}
	for _, member := range members {
		member.awaitState(api.StateIdle)
	}
	moments, outcomes := rand.New(rand.NewPCG(1, 1)), map[api.RoomDeliveryState]int{}
	for round := range *roomKills {
		words := fmt.Sprintf("round %d.", round)
		number := r.say("say: " + words)
		time.Sleep(time.Duration(moments.Int64N(int64(1500 * time.Millisecond))))
		d.crashAndRestart()
		for _, turn := range []int{0, 1} {
			// The queue gives a doubtful message a minute to show up, which is as long as one wait lasts.
			limit := time.Now().Add(30 * time.Second)
			over := func() bool {
				state := r.since(number).Messages[0].Deliveries[turn].State
				return state == api.RoomDone || state == api.RoomFailed
			}
			r.eventually("a turn to end", func() bool { return over() || time.Now().After(limit) })
			r.eventually("a turn to end", over)
		}
		var answers []string
		for _, delivery := range r.since(number).Messages[0].Deliveries {
			outcomes[delivery.State]++
			typed := len(members[delivery.Member].relayed("user:\nsay: " + words))
			if delivery.State == api.RoomDone {
				answers = append(answers, delivery.Member+": "+words)
			} else {
				t.Logf("%s %+v", words, delivery)
			}
			if delivery.State == api.RoomDone != (typed == 1) || typed > 1 {
				t.Errorf("%s %+v was typed %d times", words, delivery, typed)
			}
		}
		if len(answers) == 0 {
			t.Errorf("%s One kill cost both members their turn", words)
		}
		r.wantReplies(number, answers...)
	}
	t.Log(outcomes)
}

func TestARemoteMemberIsPostedForAndGetsItsRecallNote(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	d.signal(syscall.SIGTERM)
	script := filepath.Join(d.Home, "recall")
	d.must(os.WriteFile(script, []byte("#!/bin/sh\ncase $4 in *hang*) exec sleep 600;; esac\necho '[{\"claim\":\"Deploys are on Tuesdays\",\"source\":\"ops.md\"}]'\n"), 0o700))
	d.Env["AGENT_DECK_RECALL_SCRIPT"], d.Env["AGENT_DECK_RECALL_TIMEOUT"] = script, "10m"
	d.start()
	r := d.newRoom("far")
	far := r.add("codex", "--host", "devbox")

	r.wantReplies(r.say("say: the script will hang"), "codex: the script will hang")
	wrote := r.say("write: far.txt hello")
	r.eventually("the note", func() bool { return len(far.relayed("> - Deploys are on Tuesdays (ops.md)")) == 1 })
	r.say("say: hang again")
	r.wantReplies(wrote, "codex: Wrote far.txt.", "codex: hang again")
	r.eventually("the artifact", func() bool { return d.run("room", "artifacts", "far") == "devbox:"+d.far.Project+"/far.txt (codex)\n" })
	if got := far.relayed("room say"); len(got) != 0 {
		t.Errorf("a remote member was told of a command that it doesn't have: %q", got)
	}

	t.Log("cancelling takes the note back too")
	slow := r.say("be slow")
	r.awaitStates(slow, "working")
	far.await("the note to wait", func(view api.Session) bool { return view.Queued == 1 })
	d.run("room", "cancel", "far")
	r.wantReplies(r.say("say: hang after"), "codex: hang after")
	if notes := far.relayed("Deploys are on Tuesdays"); len(notes) != 1 {
		t.Errorf("the notes are %q", notes)
	}

	d.run("rm", far.id)
	r.awaitStates(r.say("anyone?"), "failed")
	d.run("room", "remove", "far", "codex")
}

func TestRoomsRefuseBadRequests(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	r := d.newRoom("a/b %")
	d.refuses("already", "room", "new", "A/B %")
	d.refuses("one line", "room", "new", "two\nlines")
	d.refuses("folder", "room", "new", "lost", "--root", d.Home+"/missing")
	d.refuses("no room", "room", "say", "nowhere", "hello")
	d.refuses("name the room", "room", "say", "hello")
	d.refuses("empty", "room", "say", "a/b %", " ")
	d.refuses("at most", "room", "say", r.id, strings.Repeat("x", api.MaxRoomMessageBytes+1))
	d.refuses("no member", "room", "say", r.id, "hello", "--to", "nobody")
	d.refuses(`no member called "clade"`, "room", "say", r.id, "@clade, delete the branch")
	d.refuses("not an agent with a chat", "room", "add", r.id, "shell")
	d.refuses("can't be called", "room", "add", r.id, "claude", "--name", "ALL")
	d.refuses("letters and digits", "room", "add", r.id, "claude", "--name", "a]\nb")
	d.refuses("git repository", "room", "add", r.id, "claude", "--worktree", "--cwd", d.Home)
	d.refuses("on its way", "room", "skip", r.id)
	if sessions, chat := runJSON[[]api.Session](d, "ls"), r.since(0); len(sessions) != 0 || len(chat.Room.Members) != 0 || len(chat.Messages) != 0 {
		t.Errorf("the refusals left %+v and %+v", sessions, chat)
	}
}
