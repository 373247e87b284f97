package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
)

type object = map[string]any

// Server serves the script on a loopback port.
type Server struct {
	*httptest.Server

	mu   sync.Mutex
	last string
}

// Start starts a server. Close it when done.
func Start() *Server {
	s := &Server{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.handle(serveAnthropic))
	mux.HandleFunc("POST /v1/responses", s.handle(serveOpenAI))
	s.Server = httptest.NewServer(mux)
	return s
}

// Close ends the replies that are still under way, then the server.
func (s *Server) Close() {
	s.CloseClientConnections()
	s.Server.Close()
}

// LastTurn returns the body of the latest request that continued a conversation.
func (s *Server) LastTurn() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last
}

// exchange is one request and its response.
type exchange struct {
	server *Server
	body   gjson.Result
	w      http.ResponseWriter
	r      *http.Request
}

func (s *Server) handle(serve func(exchange)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			serve(exchange{server: s, body: gjson.ParseBytes(body), w: w, r: r})
		}
	}
}

// turn looks up the reply to a message and waits out its delay. It returns false if there is nothing more to send.
func (x exchange) turn(message string, results []string) (reply, bool) {
	x.server.mu.Lock()
	x.server.last = x.body.Raw
	x.server.mu.Unlock()

	next := respond(message, results)
	select {
	case <-time.After(next.delay):
	case <-x.r.Context().Done():
		return next, false
	}
	if next.limit {
		x.w.Header().Set("Content-Type", "application/json")
		x.w.WriteHeader(http.StatusTooManyRequests)
		_, _ = io.WriteString(x.w, encode(object{"error": object{
			"type": "usage_limit_reached", "message": "The usage limit has been reached", "plan_type": "plus",
			"resets_at": time.Now().Add(time.Hour).Unix(),
		}}))
		return next, false
	}
	if next.fail {
		x.w.Header().Set("Content-Type", "application/json")
		x.w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(x.w, encode(object{
			"type": "error", "error": object{"type": "invalid_request_error", "message": "The scripted model refused."},
		}))
	}
	return next, !next.fail
}

func (x exchange) event(kind string, fields object) {
	fields["type"] = kind
	x.w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(x.w, "event: %s\ndata: %s\n\n", kind, encode(fields))
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func newID(prefix string) string {
	return prefix + "_" + strings.ReplaceAll(uuid.NewString(), "-", "")[:24]
}

// ownWords returns the last text in a message's content that the CLI did not inject.
func ownWords(content gjson.Result) (words string) {
	for _, block := range content.Array() {
		text := block.Str
		if block.IsObject() {
			text = block.Get("text").Str
		}
		if text = strings.TrimSpace(text); text != "" && !injected(text) {
			words = text
		}
	}
	return words
}

// allWords returns every text in a tool's result.
func allWords(content gjson.Result) string {
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, cmp.Or(block.Str, block.Get("text").Str))
	}
	return strings.Join(texts, "\n")
}

func injected(text string) bool {
	for _, prefix := range []string{
		"<system-reminder", "<local-command", "<command-", "<environment_context", "<turn_aborted", "<image", "</image",
		"[Image: source", "[Request interrupted",
	} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func (q *question) rows() []object {
	var rows []object
	for _, label := range q.options {
		rows = append(rows, object{"label": label, "description": "Go with " + label})
	}
	return rows
}
