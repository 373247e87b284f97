package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/creack/pty"
	"github.com/gorilla/websocket"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest"
)

const (
	benchCols, benchRows = 100, 30
	benchPrompt          = "READY>"
	// The quotes keep the echo of this line from looking like the prompt.
	benchShell = `exec env PS1='READY''> ' bash --norc --noprofile`
)

// wire is a shell in tmux, reached through one of the transports under comparison.
type wire struct {
	*deck
	name  string
	write func(keys []byte) error
	read  func() ([]byte, error)
	link  *link
}

// readUntil returns once the text has arrived.
func (w *wire) readUntil(text string) {
	w.t.Helper()
	for seen := []byte{}; !bytes.Contains(seen, []byte(text)); {
		output, err := w.read()
		w.must(err)
		seen = append(seen[max(0, len(seen)-len(text)):], output...)
	}
}

func (w *wire) readFor(duration time.Duration) {
	for end := time.Now().Add(duration); time.Now().Before(end); {
		_, err := w.read()
		w.must(err)
	}
}

// time returns how long after the keys the text arrives.
func (w *wire) time(keys, text string) time.Duration {
	w.t.Helper()
	start := time.Now()
	w.must(w.write([]byte(keys)))
	w.readUntil(text)
	return time.Since(start)
}

// ready waits for the first screen, since tmux can damage earlier keys, and then for the benchmark's own shell.
func (w *wire) ready() *wire {
	w.readUntil("project")
	w.time(benchShell+"\r", benchPrompt)
	return w
}

// deckWire goes through the login and the terminal socket, and acknowledges as the app does.
func (b *browser) deckWire(l *link) *wire {
	s := b.open("shell")
	conn := b.socket(l.dial, fmt.Sprintf("%s/terminal?cols=%d&rows=%d", s.path, benchCols, benchRows))
	var parsed, acknowledged int64
	w := &wire{deck: b.deck, name: "deck", link: l}
	w.write = func(keys []byte) error { return conn.WriteMessage(websocket.BinaryMessage, keys) }
	w.read = func() ([]byte, error) {
		kind, frame, err := conn.ReadMessage()
		if err != nil || kind != websocket.BinaryMessage || frame[0] == api.FrameSeed {
			return nil, err
		}
		output := frameContent(frame)
		if parsed += int64(len(output)); parsed-acknowledged >= 4<<10 {
			acknowledged, err = parsed, conn.WriteJSON(api.TerminalRequest{Type: api.TerminalAck, Bytes: parsed})
		}
		return output, err
	}
	return w.ready()
}

// peerAttach makes a session on a tmux server that the daemon doesn't know, and returns the command that attaches to it.
func (d *deck) peerAttach() []string {
	tmux := []string{"tmux", "-u", "-L", "peer", "-f", "/dev/null"}
	id, err := d.Command(tmux[0], append(tmux[1:], "new-session", "-dP", "-x", fmt.Sprint(benchCols), "-y", fmt.Sprint(benchRows),
		"-c", d.Project, ";", "set-option", "-g", "status", "off")...).Output()
	d.must(err)
	return append(tmux, "attach-session", "-t", strings.TrimSpace(string(id)))
}

func (d *deck) ptyWire() *wire {
	argv := d.peerAttach()
	attach := d.Command(argv[0], argv[1:]...)
	terminal, err := pty.StartWithSize(attach, &pty.Winsize{Cols: benchCols, Rows: benchRows})
	d.must(err)
	d.endAtCleanup(attach)
	buffer := make([]byte, 32<<10)
	w := &wire{deck: d, name: "pty"}
	w.write = func(keys []byte) error { _, err := terminal.Write(keys); return err }
	w.read = func() ([]byte, error) { n, err := terminal.Read(buffer); return buffer[:n], err }
	return w.ready()
}

// ttydWire speaks ttyd's protocol, with the compression that a browser would agree to.
func (d *deck) ttydWire(l *link) *wire {
	program, err := exec.LookPath("ttyd")
	d.must(err)
	port := decktest.FreePort()
	// A ping that waits behind a flood would make it hang up.
	server := d.Command(program, append([]string{"--interface", "127.0.0.1", "--port", port, "--writable", "--ping-interval", "3600"}, d.peerAttach()...)...)
	d.must(server.Start())
	d.endAtCleanup(server)
	dialer := websocket.Dialer{NetDialContext: l.dial, Subprotocols: []string{"tty"}, EnableCompression: true}
	var conn *websocket.Conn
	d.eventually("ttyd to serve", func() bool {
		var response *http.Response
		conn, response, err = dialer.Dial("ws://127.0.0.1:"+port+"/ws", nil)
		return err == nil && response.Body.Close() == nil
	})
	d.t.Cleanup(func() { _ = conn.Close() })
	d.must(conn.WriteJSON(map[string]any{"AuthToken": "", "columns": benchCols, "rows": benchRows}))
	const terminalData = '0'
	w := &wire{deck: d, name: "ttyd", link: l}
	w.write = func(keys []byte) error {
		return conn.WriteMessage(websocket.BinaryMessage, append([]byte{terminalData}, keys...))
	}
	w.read = func() ([]byte, error) {
		_, frame, err := conn.ReadMessage()
		if err != nil || frame[0] != terminalData {
			return nil, err
		}
		return frame[1:], nil
	}
	return w.ready()
}

func (d *deck) endAtCleanup(cmd *exec.Cmd) {
	d.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// link is a TCP connection that counts what it receives. If it has a speed, it is that slow and that far away.
type link struct {
	net.Conn
	bitsPerSecond int
	roundTrip     time.Duration
	received      atomic.Int64
}

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	server, err := (&net.Dialer{}).DialContext(ctx, network, address)
	if l.Conn = server; err == nil && l.bitsPerSecond > 0 {
		var far net.Conn
		l.Conn, far = net.Pipe()
		go l.carry(far, server)
		go l.carry(server, far)
	}
	return l, err
}

func (l *link) Read(buffer []byte) (int, error) {
	n, err := l.Conn.Read(buffer)
	l.received.Add(int64(n))
	return n, err
}

// carry takes packets no faster than the link's speed, so that a backlog waits in the sender's socket.
func (l *link) carry(to, from net.Conn) {
	type packet struct {
		data    []byte
		arrival time.Time
	}
	inFlight := make(chan packet, 1024)
	defer close(inFlight)
	go func() {
		defer to.Close()
		for p := range inFlight {
			time.Sleep(time.Until(p.arrival))
			_, _ = to.Write(p.data)
		}
	}()
	for {
		data := make([]byte, 1460)
		n, err := from.Read(data)
		if err != nil {
			return
		}
		time.Sleep(time.Duration(n) * 8 * time.Second / time.Duration(l.bitsPerSecond))
		inFlight <- packet{data[:n], time.Now().Add(l.roundTrip / 2)}
	}
}
