package web

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/internal/api"
)

func bodyRoutes() testRoutes {
	return testRoutes{
		{method: http.MethodPost, path: "/json", maxBody: 100, handler: func(c echo.Context) error {
			var edit api.MessageEdit
			if err := bind(c, &edit); err != nil {
				return err
			}
			return c.String(http.StatusOK, edit.Text)
		}},
		{method: http.MethodPost, path: "/upload", maxBody: api.MaxAttachmentBytes, handler: func(c echo.Context) error {
			size, err := io.Copy(io.Discard, c.Request().Body)
			if err != nil {
				return fmt.Errorf("store the upload: %w", err)
			}
			return c.String(http.StatusOK, strconv.FormatInt(size, 10))
		}},
	}
}

func TestBindIsStrictButAllowsNewFields(t *testing.T) {
	cli := startServer(t, bodyRoutes()).client(socketListener)
	if got := cli.post("/json", strings.NewReader(`{"text":"hi","later":1}`)).body; got != "hi" {
		t.Errorf("got %q", got)
	}
	for body, want := range map[string]string{
		``: "object", `null`: "object", `[]`: "object", `{"text":`: "valid JSON", `{} {}`: "valid JSON",
		`{"text":1}`: `"text"`, "{\"text\":\"\xff\"}": "UTF-8",
	} {
		if message := cli.post("/json", strings.NewReader(body)).wantCode(api.CodeBadRequest); !strings.Contains(message, want) {
			t.Errorf("%q gave %q", body, message)
		}
	}
}

func TestADeclaredExcessIsRefusedBeforeItIsSent(t *testing.T) {
	cli := startServer(t, bodyRoutes()).client(socketListener)
	for path, size := range map[string]int{"/json": 101, "/upload": api.MaxAttachmentBytes + 1, "/auth/link": api.MaxRequestBytes + 1} {
		conn, err := cli.dial(t.Context(), "", "")
		must(t, err)
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: deck\r\nContent-Length: %d\r\n\r\n", apiPrefix+path, size)
		must(t, err)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		must(t, err)
		readReply(t, path, response).wantCode(api.CodeTooLarge)
		must(t, conn.Close())
	}
}

func TestBodyLimitsAreExact(t *testing.T) {
	browser := startServer(t, bodyRoutes()).setUp()
	chunked := func(size int) io.Reader { return io.MultiReader(strings.NewReader(strings.Repeat("x", size))) }
	browser.post("/json", chunked(101)).wantCode(api.CodeTooLarge)
	if got := browser.post("/upload", chunked(api.MaxAttachmentBytes)).body; got != strconv.Itoa(api.MaxAttachmentBytes) {
		t.Errorf("stored %s bytes", got)
	}
}

func TestOnlyAPIErrorsReachTheCaller(t *testing.T) {
	failWith := func(path string, err error) route {
		return route{method: http.MethodGet, path: path, handler: func(echo.Context) error { return err }}
	}
	s := startServer(t, testRoutes{
		failWith("/known", fmt.Errorf("answer: %w", api.Errorf(api.CodePromptChanged, "It changed."))),
		failWith("/unknown", errors.New("a private cause")),
	})
	cli := s.client(socketListener)
	if got := cli.get("/known").wantStatus(http.StatusConflict).wantCode(api.CodePromptChanged); got != "It changed." {
		t.Errorf("got %q", got)
	}
	if got := cli.get("/unknown").wantCode(api.CodeInternal); strings.Contains(got, "private") {
		t.Errorf("got %q", got)
	}
	if log := s.file("daemon.log"); strings.Count(log, "\n") != 1 || !strings.Contains(log, "a private cause") {
		t.Errorf("the log has:\n%s", log)
	}
}
