package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"go.etcd.io/bbolt"
	"go.uber.org/goleak"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

//nolint:gosec // made up for these tests
const (
	testPassword     = "plum orbit 47 lantern"
	testSessionID    = "0b0f6f0e-5a3c-4d7e-9a51-0c8e2f1b7d44"
	testSessionToken = "a-session's-token"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// testServer is a running Server on real listeners and a real database, with what its owner knows.
type testServer struct {
	*Server
	t             *testing.T
	db            *bbolt.DB
	stop          func()
	secret        string
	recoveryCodes []string
}

// testRoutes is a Resource made on the spot.
type testRoutes []route

func (r testRoutes) routes() []route { return r }

// shortTempDir fits a socket path, which t.TempDir may not on macOS.
func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "web")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return dir
}

func startServer(t *testing.T, resources ...Resource) *testServer {
	t.Helper()
	return startServerWith(t, Options{Resources: resources}, auth.Options{HashMemoryKiB: 64})
}

func startServerWith(t *testing.T, options Options, authOptions auth.Options) *testServer {
	t.Helper()
	return startServerOn(t, (*Server).Listen, options, authOptions)
}

func startServerOn(t *testing.T, listen func(*Server) error, options Options, authOptions auth.Options) *testServer {
	t.Helper()
	options.DataDir = shortTempDir(t)
	db, err := store.Open(options.DataDir)
	must(t, err)
	db.NoSync = true
	logFile, err := os.Create(filepath.Join(options.DataDir, "daemon.log"))
	must(t, err)
	options.Log = slog.New(slog.NewTextHandler(logFile, nil))
	options.Auth = auth.New(db, authOptions)
	options.Audit = audit.New(options.DataDir)
	options.App = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the app") })
	options.SessionOfToken = func(token string) (string, bool) { return testSessionID, token == testSessionToken }
	if options.PublicOrigin == nil {
		options.PublicOrigin = func() string { return "https://" + testPublicHost }
	}
	s := &testServer{Server: New(options), t: t, db: db}
	must(t, listen(s.Server))

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.Run(ctx) }()
	s.stop = sync.OnceFunc(func() {
		cancel()
		must(t, <-done)
	})
	t.Cleanup(func() {
		s.stop()
		must(t, db.Close())
		must(t, logFile.Close())
	})
	return s
}

// linkToken asks for a link as the CLI does, and checks which page it opens.
func (s *testServer) linkToken(page string) string {
	s.t.Helper()
	var link api.Link
	s.client(socketListener).post("/auth/link", nil).into(&link)
	token, ok := strings.CutPrefix(link.URL, s.URL()+page+"#")
	if !ok {
		s.t.Fatalf("got the link %s, want one to %s", link.URL, page)
	}
	return token
}

// setUp does first setup, and returns the browser that it logs in.
func (s *testServer) setUp() *testClient {
	s.t.Helper()
	browser, token := s.client(localListener), s.linkToken("/setup")
	var enrolment api.Enrolment
	browser.post("/auth/enrolment", api.LinkToken{Token: token}).into(&enrolment)
	s.secret = enrolment.Secret
	s.recoveryCodes = browser.enter("/auth/setup", api.Setup{Token: token, Password: testPassword, Code: s.code(0)}).RecoveryCodes
	return browser
}

// credentials spends a recovery code, which needs no waiting for the next TOTP step.
func (s *testServer) credentials() api.Credentials {
	code := s.recoveryCodes[0]
	s.recoveryCodes = s.recoveryCodes[1:]
	return api.Credentials{Password: testPassword, Code: code}
}

func (s *testServer) logIn(kind listener) *testClient {
	s.t.Helper()
	browser := s.client(kind)
	browser.enter("/auth/login", s.credentials())
	return browser
}

// code is the TOTP code that many steps from now.
func (s *testServer) code(steps int) string {
	s.t.Helper()
	code, err := totp.GenerateCode(s.secret, time.Now().Add(time.Duration(steps)*30*time.Second))
	must(s.t, err)
	return code
}

func (s *testServer) file(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.options.DataDir, name)) //nolint:gosec // the test's own folder
	must(s.t, err)
	return string(text)
}

func (s *testServer) wantAudit(fragments ...string) {
	s.t.Helper()
	log := s.file(audit.FileName)
	for _, fragment := range fragments {
		if !strings.Contains(log, fragment) {
			s.t.Errorf("the audit log lacks %s:\n%s", fragment, log)
		}
	}
}

func jsonBody(t *testing.T, body any) io.Reader {
	t.Helper()
	switch body := body.(type) {
	case nil:
		return nil
	case io.Reader:
		return body
	}
	text, err := json.Marshal(body)
	must(t, err)
	return bytes.NewReader(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
