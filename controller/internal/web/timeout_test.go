package web

import (
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/internal/api"
)

// pipeListener carries real HTTP in memory, because synctest's clock stands still while a real socket is read.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial() net.Conn {
	client, server := net.Pipe()
	l.conns <- server
	return client
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

// onFakeClock runs test in a synctest bubble, where time.Sleep takes no time.
func onFakeClock(t *testing.T, test func(*testing.T, *testServer)) {
	t.Helper()
	listen := func(s *Server) error {
		for _, kind := range []listener{localListener, socketListener} {
			s.bound[kind] = []net.Listener{&pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}}
		}
		return nil
	}
	synctest.Test(t, func(t *testing.T) {
		options := Options{Resources: []Resource{echoSocket(nil), bodyRoutes(), probeRoutes()}}
		test(t, startServerOn(t, listen, options, auth.Options{HashMemoryKiB: 64}))
	})
}

// trickle is a body on a slow link.
type trickle struct {
	left, chunk int
	pause       time.Duration
}

func (r *trickle) Read(p []byte) (int, error) {
	if r.left == 0 {
		return 0, io.EOF
	}
	time.Sleep(r.pause)
	n := min(len(p), r.chunk, r.left)
	r.left -= n
	return n, nil
}

func TestPollingIsNotActivityButPostingIs(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *testServer) {
		polling, posting := s.setUp(), s.logIn(localListener)
		time.Sleep(20 * time.Minute)
		polling.get("/probe/owner").wantStatus(http.StatusOK)
		posting.post("/auth/activity", nil).wantStatus(http.StatusNoContent)
		time.Sleep(20 * time.Minute)
		polling.get("/probe/owner").wantCode(api.CodeLoginRequired)
		posting.get("/probe/owner").wantStatus(http.StatusOK)
		posting.get("/account").wantCode(api.CodeFreshLoginRequired)
	})
}

func TestTypingKeepsASocketOpenAndExpiryClosesIt(t *testing.T) {
	onFakeClock(t, func(t *testing.T, s *testServer) {
		conn := openEcho(t, s.setUp())
		for range 3 {
			time.Sleep(20 * time.Minute)
			wantEcho(t, conn)
		}
		wantClose(t, conn, api.CloseLoginEnded)
	})
}

func TestASlowUploadSurvivesWhileItMoves(t *testing.T) {
	onFakeClock(t, func(t *testing.T, s *testServer) {
		// 8 kB/s, which takes half an hour.
		body := &trickle{left: api.MaxAttachmentBytes, chunk: 16_000, pause: 2 * time.Second}
		if got := s.setUp().post("/upload", body).body; got != strconv.Itoa(api.MaxAttachmentBytes) {
			t.Errorf("got %s", got)
		}
	})
}

func TestAStalledClientIsDropped(t *testing.T) {
	onFakeClock(t, func(t *testing.T, s *testServer) {
		stranger := s.client(localListener)
		start := "POST /api/v1/auth/login HTTP/1.1\r\nHost: " + stranger.host + "\r\nOrigin: " + s.URL() + "\r\n"
		for _, sent := range []string{start, start + "Content-Length: 100\r\n\r\n{"} {
			conn, err := stranger.dial(t.Context(), "", "")
			must(t, err)
			_, err = io.WriteString(conn, sent)
			must(t, err)
			must(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
			if _, err := io.ReadAll(conn); err != nil {
				t.Errorf("after %q: %v", sent, err)
			}
		}
		if log := s.file("daemon.log"); log != "" {
			t.Errorf("a stranger wrote to the log: %s", log)
		}
	})
}
