package e2e

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"github.com/gorilla/websocket"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
)

// viewer is a terminal socket, without a browser.
type viewer struct {
	*session
	conn *websocket.Conn

	mu       sync.Mutex
	seeds    []string
	output   []byte
	received int64
	stalled  bool
	event    api.TerminalEvent
}

func (s *session) watch(cols, rows int) *viewer {
	s.t.Helper()
	dialer := websocket.Dialer{NetDialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "unix", config.SocketPath(s.dataDir))
	}}
	conn, response, err := dialer.Dial(fmt.Sprintf("ws://deck/api/v1%s/terminal?cols=%d&rows=%d", s.path, cols, rows), nil)
	s.must(err)
	s.must(response.Body.Close())
	v := &viewer{session: s, conn: conn}
	s.t.Cleanup(func() { _ = conn.Close() })
	go func() {
		for kind, data, err := conn.ReadMessage(); err == nil; kind, data, err = conn.ReadMessage() {
			v.receive(kind, data)
		}
	}()
	v.until("the first screen", func() bool { return len(v.output) > 0 })
	return v
}

func frameContent(frame []byte) []byte {
	if frame[0] == api.FrameOutput {
		return frame[1:]
	}
	content, _ := io.ReadAll(flate.NewReader(bytes.NewReader(frame[1:])))
	return content
}

func (v *viewer) receive(kind int, data []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if kind == websocket.TextMessage {
		v.event = api.TerminalEvent{}
		_ = json.Unmarshal(data, &v.event)
		return
	}
	content := frameContent(data)
	if data[0] == api.FrameSeed {
		v.seeds = append(v.seeds, string(content))
		return
	}
	v.output, v.received = append(v.output, content...), v.received+int64(len(content))
	if !v.stalled {
		_ = v.conn.WriteJSON(api.TerminalRequest{Type: api.TerminalAck, Bytes: v.received})
	}
}

func (v *viewer) until(what string, condition func() bool) {
	v.t.Helper()
	v.eventually(what, func() bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		return condition()
	})
}

func (v *viewer) awaitOutput(text string) {
	v.t.Helper()
	v.until("the viewer to get "+text, func() bool { return bytes.Contains(v.output, []byte(text)) })
}

func (v *viewer) typeKeys(keys string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.must(v.conn.WriteMessage(websocket.BinaryMessage, []byte(keys)))
}

func (v *viewer) request(request api.TerminalRequest) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.must(v.conn.WriteJSON(request))
}

func (s *session) awaitFormat(format, want string) {
	s.t.Helper()
	s.eventually(format+" to be "+want, func() bool { return s.format(format) == want })
}

func TestAStalledViewerIsDetachedAndRedrawn(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	v := s.watch(200, 50)
	var acknowledged int64
	v.until("the stall", func() bool { v.stalled, acknowledged = true, v.received; return true })
	v.typeKeys("base64 /dev/urandom\r")
	s.awaitFormat("#{session_attached}", "0")
	v.until("the count", func() bool {
		// One read of the terminal may overshoot the window.
		if held := v.received - acknowledged; held < 32<<10 || held > 48<<10 {
			t.Errorf("%d bytes were sent unacknowledged", held)
		}
		return true
	})
	v.typeKeys("\x03")
	s.awaitState(api.StateIdle)
	v.typeKeys("echo back$((1+1))\r")
	s.awaitScreen("back2")

	v.until("the recovery", func() bool { v.stalled, acknowledged = false, v.received; return true })
	v.request(api.TerminalRequest{Type: api.TerminalAck, Bytes: acknowledged})
	v.awaitOutput("back2")
	v.until("new scrollback", func() bool { return len(v.seeds) == 2 && len(v.seeds[1]) > 100_000 })
}

func TestScrollback(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	s.send("seq -f 'line %g' 7000")
	s.awaitScreen("line 7000")
	v := s.watch(80, 24)
	v.until("the seed", func() bool {
		lines := strings.Fields(strings.ReplaceAll(v.seeds[0], "line ", ""))
		if len(lines) != 5001 || lines[0] != "1978" || lines[4999] != "6977" {
			t.Errorf("the seed has %d lines, from %s", len(lines), lines[0])
		}
		return true
	})
	v.awaitOutput("line 6978")

	t.Log("on the alternate screen, scrolling is copy mode, which the next key leaves")
	v.typeKeys("printf '\\033[?1049h'; head -n 1 > typed\r")
	v.until("the alternate screen", func() bool { return v.event.Alternate })
	v.request(api.TerminalRequest{Type: api.TerminalScroll, Lines: -10})
	s.awaitFormat("#{pane_in_mode} #{scroll_position}", "1 10")
	v.typeKeys("quit\r")
	v.typeKeys("cat typed; printf '\\033[?1000h\\033[?1006h'; cat -v\r")
	s.awaitScreen("cat -v\nquit")

	t.Log("a program that has the mouse gets the wheel")
	s.awaitFormat("#{mouse_sgr_flag}", "1")
	v.request(api.TerminalRequest{Type: api.TerminalScroll, Lines: -3})
	s.awaitScreen("^[[<64;")
}

func TestWhoeverTypedLastSetsTheSize(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	const size = "#{window_width}x#{window_height}"
	desk := s.watch(200, 50)
	s.awaitFormat(size, "200x50")
	phone := s.watch(45, 30)
	phone.typeKeys("\x1b[I")
	s.awaitDelivery(s.send("stty size"), api.DeliveryTyped)
	s.awaitScreen("50 200")
	phone.typeKeys(" ")
	s.awaitFormat(size, "45x30")
	phone.request(api.TerminalRequest{Type: api.TerminalResize, Cols: 45, Rows: 15})
	s.awaitFormat(size, "45x15")
	desk.typeKeys(" ")
	s.awaitFormat(size, "200x50")
	phone.typeKeys(" ")
	s.awaitFormat(size, "45x15")
	s.must(phone.conn.Close())
	s.awaitFormat(size, "200x50")
	s.must(desk.conn.Close())
	s.awaitFormat(size, "160x60")
}

func TestWindowsAndTheEnd(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	v := s.watch(80, 24)
	v.typeKeys("tmux new-window -d -n logs 'echo second window; cat'\r")
	v.until("two tabs", func() bool { return len(v.event.Windows) == 2 && v.event.Windows[1].Name == "logs" })
	v.request(api.TerminalRequest{Type: api.TerminalWindow, Index: 1})
	v.awaitOutput("second window")
	v.until("the second tab", func() bool { return v.event.Windows[1].Active && len(v.seeds) == 2 })
	s.run("stop", s.id)
	v.until("the end", func() bool { return v.event.Type == api.TerminalEnded })
}

func TestAttachAtTheDesk(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	s.refuses("needs a terminal", "attach", s.id)
	attach := s.Command(binary(), "attach", s.id)
	attach.Env = append(attach.Env, "TMUX=/another/tmux,1,0")
	terminal, err := pty.StartWithSize(attach, &pty.Winsize{Cols: 101, Rows: 31})
	s.must(err)
	defer terminal.Close()
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	s.awaitFormat("#{window_width}x#{window_height}", "101x31")
	_, err = terminal.WriteString("echo desk$((1+1))\r")
	s.must(err)
	s.awaitScreen("desk2")
	_, err = terminal.WriteString("\x1d")
	s.must(err)
	s.must(attach.Wait())
	s.awaitFormat("#{session_attached}", "0")
}

func TestAMessageWaitsWhileAViewerTypesInAnotherWindow(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("claude")
	v := s.watch(100, 30)
	s.MustTmux(t, "new-window", "-t", s.pane, "cat > "+s.Project+"/notes")
	v.until("the other window", func() bool { return v.event.Behind })
	v.typeKeys("first\r")
	v.awaitOutput("first")
	held, want := s.send("say: afterwards"), "first\n"
	for i := range 40 {
		line := fmt.Sprintf("line%d.", i)
		v.typeKeys(line + "\r")
		want += line + "\n"
		s.eventually("the line", func() bool { notes, _ := os.ReadFile(s.Project + "/notes"); return string(notes) == want })
	}
	if state := s.delivery(held).State; state != api.DeliveryQueued {
		t.Errorf("the message is %s", state)
	}
	s.awaitReply("afterwards")
}
