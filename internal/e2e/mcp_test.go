package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

// mcpClient speaks the protocol by itself, so that it shares no code with the server.
type mcpClient struct {
	*deck
	requests *json.Encoder
	replies  *json.Decoder
	lastID   int64
	// notifications are those that came while a reply was awaited.
	notifications []gjson.Result
}

type object = map[string]any

func (d *deck) connectMCP(token string, args ...string) *mcpClient {
	d.t.Helper()
	cmd := d.Command(binary(), append([]string{"mcp"}, args...)...)
	cmd.Env = append(cmd.Env, "AGENT_DECK_TOKEN="+token)
	stdin, err := cmd.StdinPipe()
	d.must(err)
	stdout, err := cmd.StdoutPipe()
	d.must(err)
	d.must(cmd.Start())
	impatience := time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() })
	d.t.Cleanup(func() {
		defer impatience.Stop()
		_ = stdin.Close()
		_, _ = io.Copy(io.Discard, stdout)
		if err := cmd.Wait(); err != nil {
			d.t.Errorf("the server didn't end cleanly with its input: %v", err)
		}
	})
	c := &mcpClient{deck: d, requests: json.NewEncoder(stdin), replies: json.NewDecoder(stdout)}
	c.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "test", "version": "0"}})
	d.must(c.requests.Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"}))
	return c
}

func (c *mcpClient) request(method string, params object) gjson.Result {
	c.t.Helper()
	c.lastID++
	c.must(c.requests.Encode(object{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params}))
	for {
		var line json.RawMessage
		c.must(c.replies.Decode(&line))
		message := gjson.ParseBytes(line)
		if message.Get("id").Int() == c.lastID {
			return message.Get("result")
		}
		c.notifications = append(c.notifications, message)
	}
}

func (c *mcpClient) use(tool string, arguments object) gjson.Result {
	c.t.Helper()
	result := c.request("tools/call", object{"name": tool, "arguments": arguments})
	if result.Get("isError").Bool() || !result.Exists() {
		c.t.Fatalf("%s failed: %s", tool, result.Raw)
	}
	return result.Get("structuredContent")
}

func (c *mcpClient) wantRefusal(words, tool string, arguments object) {
	c.t.Helper()
	if result := c.request("tools/call", object{"name": tool, "arguments": arguments}); !result.Get("isError").Bool() || !strings.Contains(result.Raw, words) {
		c.t.Errorf("%s gave %s, want a refusal with %q", tool, result.Raw, words)
	}
}

// startMuteDeck has a "claude" that only leaves its token and arguments behind, so that its mail waits for a test to fetch it.
// With messaging off it draws no input box, so that its tasks never begin.
func startMuteDeck(t *testing.T, env ...string) *deck {
	t.Helper()
	d := newDeck(t)
	d.install("claude", `#!/bin/sh
echo "$AGENT_DECK_TOKEN" > ~/token-$AGENT_DECK_SESSION
echo "$@"
rule=────────────────────────────────────────
case "$*" in *--mcp-config*) printf '%s\n❯\302\240\n%s\n' $rule $rule; esac
exec sleep 600
`)
	for pair := range slices.Chunk(env, 2) {
		d.Env[pair[0]] = pair[1]
	}
	d.start()
	return d
}

func TestAnMCPClientUsesTheToolsAsItsSessionAlone(t *testing.T) {
	t.Parallel()
	const list, send, receive, acknowledge = "list_agent_deck_sessions", "send_agent_deck_message", "receive_agent_deck_messages", "acknowledge_agent_deck_message"
	d := startMuteDeck(t, "AGENT_DECK_MESSAGING", "1", "AGENT_DECK_CLAUDE_DELIVERY", "channel")
	mute := d.create(api.NewSession{Agent: "claude", Cwd: d.Project, Name: "받는 쪽"})
	shell, token := d.openShellWithToken()
	mute.awaitScreen("--dangerously-load-development-channels server:agentdeck")
	muteToken := d.token(mute.id)
	sender, receiver := d.connectMCP(token), d.connectMCP(muteToken)

	offered := sender.request("tools/list", object{}).Get("tools.#.name").Raw
	for _, tool := range []string{list, send, receive, acknowledge, "run_agent_deck_task", "get_agent_deck_task", "cancel_agent_deck_task", "read_agent_deck_inbox"} {
		if !strings.Contains(offered, `"`+tool+`"`) {
			t.Errorf("%s is not among %s", tool, offered)
		}
	}
	if peers := sender.use(list, object{}).Get("sessions"); peers.Get("#").Int() != 1 || peers.Get("0.@keys.#").Int() != 5 || peers.Get("0.id").Str != mute.id {
		t.Errorf("the peers are %s", peers.Raw)
	}

	t.Log("mail waits until it is acknowledged, by its receiver")
	id := sender.use(send, object{"to": "받는 쪽", "text": "one\x1b[2J"}).Get("id").Str
	d.crashAndRestart()
	for range 2 {
		if got := receiver.use(receive, object{}).Get("messages"); got.Get("0.from").Str != shell.id || !strings.Contains(got.Get("0.text").Str, "untrusted text") ||
			!strings.Contains(got.Get("0.text").Str, "\none[2J\n") {
			t.Errorf("received %s", got.Raw)
		}
	}
	sender.wantRefusal("no such message", acknowledge, object{"id": id})
	receiver.use(acknowledge, object{"id": id})
	receiver.use(acknowledge, object{"id": id})
	if got := receiver.use(receive, object{}); got.Get("messages.#").Int() != 0 {
		t.Errorf("received %s again", got.Raw)
	}

	t.Log("a channel has each message once, through a restart")
	channel := d.connectMCP(muteToken, "--deliver", "channel")
	channel.request("tools/list", object{})
	for i, text := range []string{"two", "three"} {
		sender.use(send, object{"to": mute.id[:8], "text": text})
		d.eventually("a notification", func() bool { channel.request("ping", object{}); return len(channel.notifications) > i })
		if got := channel.notifications[i]; got.Get("method").Str != "notifications/claude/channel" || !strings.Contains(got.Get("params.content").Str, "\n"+text+"\n") {
			t.Errorf("notification %d is %s", i, got.Raw)
		}
		d.crashAndRestart()
	}

	sender.wantRefusal("no session", send, object{"to": "nobody", "text": "x"})
	sender.wantRefusal("itself", send, object{"to": "script", "text": "x"})
	sender.wantRefusal("empty", send, object{"to": mute.id, "text": " \n"})
	sender.wantRefusal("at most 16000 bytes", send, object{"to": mute.id, "text": strings.Repeat("x", api.MaxMailBytes+1)})
	receiver.wantRefusal("can't get messages", send, object{"to": "script", "text": "x"})
	for i := range api.MaxMailPerMinute - 3 {
		sender.use(send, object{"to": mute.id, "text": fmt.Sprint(i)})
	}
	sender.wantRefusal("a minute", send, object{"to": mute.id, "text": "x"})

	t.Log("a wrong token, a revoked one and none at all are refused")
	d.connectMCP("wrong").wantRefusal("token isn't known", list, object{})
	d.run("rm", mute.id)
	receiver.wantRefusal("token isn't known", receive, object{})
	receiver.wantRefusal("token isn't known", "run_agent_deck_task", object{"text": "x"})
	d.awaitMail(api.MailWaiting, 0)
	d.awaitMail(api.MailDelivered, 1)
	d.refuses("AGENT_DECK_TOKEN is not set", "mcp")
	_, err := client.Call[api.Mail](t.Context(), d.api, http.MethodPost, "/mail", api.NewMail{To: "script", Text: "x"})
	wantCode(t, err, api.CodeForbidden)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, d.URL+"/api/v1/mail/peers", nil)
	d.must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request)
	d.must(err)
	if _ = reply.Body.Close(); reply.StatusCode != http.StatusNotFound {
		t.Errorf("over TCP, an agent's route gave %s", reply.Status)
	}
}

func TestDelegationIsBounded(t *testing.T) {
	t.Parallel()
	const run = "run_agent_deck_task"
	d := startMuteDeck(t, "AGENT_DECK_ROLE_WORKER", "missing, Docs")
	d.must(d.WriteFile("docs/.keep", ""))
	call[api.Preset](d, http.MethodPost, "/presets", api.Preset{Name: "Docs", Agent: "claude", Cwd: d.Home + "/docs", Enabled: true})
	workerOf := func(id string) (*session, *mcpClient) {
		s := d.sessionOf(runJSON[api.Task](d, "task", "status", id).Steps[0])
		return s, d.connectMCP(d.token(s.id))
	}

	top := runJSON[api.Task](d, "task", "run", "first")
	worker, tools := workerOf(top.ID)
	if view := worker.view(); view.Cwd != d.Home+"/docs" || view.Mail || strings.Contains(worker.screen(), "--mcp-config") {
		t.Errorf("with a preset for the role and messaging off, the worker is %+v", view)
	}
	tools.wantRefusal("AGENT_DECK_MESSAGING=1", "list_agent_deck_sessions", object{})
	second := tools.use(run, object{"text": "second"}).Get("id").Str
	deepest, deepTools := workerOf(second)
	deepTools.wantRefusal("depth 2", run, object{"text": "third"})
	byHand, err := client.New(d.dataDir, d.token(deepest.id)).Create(t.Context(), api.NewSession{Agent: "claude"})
	d.must(err)
	d.connectMCP(d.token(byHand.ID)).wantRefusal("depth 2", run, object{"text": "third"})
	deepTools.wantRefusal("Only the owner and", "cancel_agent_deck_task", object{"id": top.ID})

	deepTools.wantRefusal("Only the owner and", "get_agent_deck_task", object{"id": top.ID})

	t.Log("a task that only waits in a session doesn't own what that session delegates")
	free := d.create(api.NewSession{Agent: "claude", Cwd: d.Project})
	waits := runJSON[api.Task](d, "task", "run", "--session", free.id, "later")
	own := d.connectMCP(d.token(free.id)).use(run, object{"text": "its own"}).Get("id").Str
	d.run("task", "cancel", waits.ID)
	if d.run("inbox"); runJSON[api.Task](d, "task", "status", own).Status.Ended() {
		t.Error("cancelling one task ended another that it had not delegated")
	}

	t.Log("a thinker can't get others to write")
	thinking, thinker := workerOf(runJSON[api.Task](d, "task", "go", "--no-wait", "--agent", "claude", "Why is it slow?").ID)
	thinker.wantRefusal("read-only", run, object{"text": "fix it"})
	thinker.wantRefusal("read-only", run, object{"text": "fix it", "session": byHand.ID})
	asThinker := client.New(d.dataDir, d.token(thinking.id))
	_, err = client.Call[api.Delivery](t.Context(), asThinker, http.MethodPost, free.path+"/messages", api.NewMessage{Text: "fix it"})
	wantCode(t, err, api.CodeForbidden)
	_, err = asThinker.Create(t.Context(), api.NewSession{Agent: "claude", Worktree: true})
	wantCode(t, err, api.CodeForbidden)

	t.Log("cancelling reaches what was delegated, and each result goes to its own caller")
	d.run("task", "cancel", top.ID)
	if got := tools.use("get_agent_deck_task", object{"id": second, "waitSeconds": 60}); got.Get("status").Str != "cancelled" {
		t.Errorf("the delegated task is %s", got.Raw)
	}
	if inbox := runJSON[[]api.Task](d, "inbox"); len(inbox) != 1 || inbox[0].ID != top.ID || worker.view().Exit == nil || deepest.view().Exit == nil {
		t.Errorf("the owner's inbox is %+v, and the workers are %s and %s", inbox, worker.view().State, deepest.view().State)
	}
	if got := tools.use("read_agent_deck_inbox", object{}); got.Get("results.#").Int() != 0 {
		t.Errorf("a result that was read is still in %s", got.Raw)
	}

	before := len(runJSON[[]api.Task](d, "task", "list"))
	for words, args := range map[string][]string{
		"is empty":        {" "},
		"at most 32000":   {strings.Repeat("x", api.MaxTaskBytes+1)},
		"no mode":         {"--mode", "dream", "x"},
		"no role":         {"--role", "boss", "x"},
		"no agent":        {"--agent", "nobody", "x"},
		"with a chat":     {"--agent", "shell", "x"},
		"read-only":       {"--agent", "pi", "--mode", "think", "x"},
		"only one of":     {"--agent", "claude", "--role", "fast", "x"},
		"needs subtasks":  {"--mode", "fanout", "x"},
		"at most 8":       append(slices.Repeat([]string{"--subtask", "part"}, 9), "x"),
		"nowhere":         {"--cwd", "nowhere", "x"},
		"git":             {"--worktree", "x"},
		"resume it first": {"--session", worker.id, "x"},
	} {
		d.refuses(words, append([]string{"task", "run"}, args...)...)
	}
	d.refuses("no task", "task", "status", "zz")
	if after := len(runJSON[[]api.Task](d, "task", "list")); after != before {
		t.Errorf("refusals left %d tasks behind", after-before)
	}
}

func TestASessionGetsAProfileOrAnotherHostOnlyThroughARole(t *testing.T) {
	t.Parallel()
	const run = "run_agent_deck_task"
	d := startMuteDeck(t, "AGENT_DECK_ROLE_WORKER", "big")
	d.writeData("profiles.json", []entry{{"id": "big", "agent": "claude", "command": []string{"claude"}}})
	d.must(d.WriteFile("bin/ssh", "#!/bin/sh\nexit 255\n"))
	d.writeData("hosts.json", []entry{{"id": "devbox", "ssh": []string{d.Home + "/bin/ssh", "devbox"}, "agents": []entry{{"id": "claude"}}}})
	_, token := d.openShellWithToken()
	tools := d.connectMCP(token)
	tools.wantRefusal("Only the owner may start big", run, object{"text": "one", "agent": "big"})
	tools.wantRefusal("Only the owner may start big", run, object{"text": "one", "agent": "big", "mode": "plan"})
	if started := runJSON[api.Task](d, "task", "status", tools.use(run, object{"text": "two"}).Get("id").Str); d.sessionOf(started.Steps[0]).view().Agent != "big" {
		t.Errorf("the role gave %+v", started)
	}
	_, err := client.New(d.dataDir, token).Create(t.Context(), api.NewSession{Agent: "claude", Host: "devbox"})
	wantCode(t, err, api.CodeForbidden)
}
