// Package pushservice stands in for the Web Push services and the browsers behind them.
// It checks each push's VAPID token, decrypts it, and keeps it for the test to read.
package pushservice

import (
	"cmp"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/agentdeck/agentdeck/internal/api"
)

// The host names that a Service answers for.
const (
	Apple   = "web.push.apple.com"
	Google  = "fcm.googleapis.com"
	Mozilla = "updates.push.services.mozilla.com"
)

const maxBody = 4096

var goodTopic = regexp.MustCompile(`^[\w-]{0,32}$`)

// Received is a push that reached its browser.
type Received struct {
	api.Push
	Endpoint string `json:"endpoint"`
	TTL      int    `json:"ttl"`
	Urgency  string `json:"urgency"`
	Topic    string `json:"topic"`
	// Bytes is the size of the decrypted payload.
	Bytes int `json:"bytes"`
}

// Fault is what the service does in place of delivering. The zero Fault delivers.
type Fault struct {
	Status int `json:"status"`
	// RetryAfter and Location set those headers.
	RetryAfter string `json:"retryAfter"`
	Location   string `json:"location"`
	// Hang holds the request until the sender gives up.
	Hang bool `json:"hang"`
}

type browser struct {
	key       *ecdh.PrivateKey
	auth      []byte
	serverKey string
	fault     Fault
	attempts  int
}

// Service is the stand-in. Reach it with Client, or Attach it to a proxy.
type Service struct {
	mu       sync.Mutex
	browsers map[string]*browser
	received []Received
	refused  []string
	strays   int
}

// New returns a service with no subscriptions.
func New() *Service { return &Service{browsers: map[string]*browser{}} }

// Subscribe does what a browser's pushManager.subscribe does. The default host is Apple's.
// If serverKey is not empty, only pushes signed by that VAPID key are taken.
func (s *Service) Subscribe(host, serverKey string) (api.PushSubscription, error) {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return api.PushSubscription{}, err
	}
	b := &browser{key: key, auth: []byte(rand.Text()[:16]), serverKey: serverKey}
	endpoint := "https://" + cmp.Or(host, Apple) + "/send/" + rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.browsers[endpoint] = b
	encode := base64.RawURLEncoding.EncodeToString
	return api.PushSubscription{Endpoint: endpoint, Keys: api.PushKeys{P256dh: encode(key.PublicKey().Bytes()), Auth: encode(b.auth)}}, nil
}

// Fail applies fault to every later push to endpoint, and reports whether there is such an endpoint.
func (s *Service) Fail(endpoint string, fault Fault) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, found := s.browsers[endpoint]
	if found {
		b.fault = fault
	}
	return found
}

// Received lists the pushes to endpoint, or with "" to any, oldest first.
func (s *Service) Received(endpoint string) []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(append([]Received{}, s.received...), func(r Received) bool { return endpoint != "" && r.Endpoint != endpoint })
}

// Attempts counts the requests to endpoint, delivered or not.
func (s *Service) Attempts(endpoint string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.browsers[endpoint]; b != nil {
		return b.attempts
	}
	return 0
}

// Strays counts the requests to endpoints that this service didn't give out.
func (s *Service) Strays() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.strays
}

// Refused says what was wrong with each malformed push.
func (s *Service) Refused() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]string{}, s.refused...)
}

// Client reaches the service with no network, so it works under testing/synctest.
func (s *Service) Client() *http.Client { return &http.Client{Transport: direct{s}} }

type direct struct{ http.Handler }

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	d.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// ServeHTTP takes one push.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	endpoint := "https://" + r.Host + r.URL.Path
	body, _ := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	switch b, found := s.attempt(endpoint); {
	case !found:
		w.WriteHeader(http.StatusNotFound)
	case b.fault.Hang:
		<-r.Context().Done()
	case b.fault.Status != 0:
		w.Header().Set("Retry-After", b.fault.RetryAfter)
		w.Header().Set("Location", b.fault.Location)
		w.WriteHeader(b.fault.Status)
	default:
		push, status, err := b.open(r, body)
		push.Endpoint = endpoint
		s.record(push, err)
		w.WriteHeader(status)
	}
}

func (s *Service) attempt(endpoint string) (browser, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, found := s.browsers[endpoint]
	if !found {
		s.strays++
		return browser{}, false
	}
	b.attempts++
	return *b, true
}

func (s *Service) record(push Received, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.refused = append(s.refused, err.Error())
		return
	}
	s.received = append(s.received, push)
}

func (b browser) open(r *http.Request, body []byte) (push Received, status int, err error) {
	if err := checkVAPID(r.Header.Get("Authorization"), "https://"+r.Host, b.serverKey); err != nil {
		return push, http.StatusForbidden, fmt.Errorf("BadJwtToken: %w", err)
	}
	if len(body) > maxBody {
		return push, http.StatusRequestEntityTooLarge, errors.New("the body is too large")
	}
	push.Urgency, push.Topic = r.Header.Get("Urgency"), r.Header.Get("Topic")
	push.TTL, err = strconv.Atoi(r.Header.Get("TTL"))
	if err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Encoding") != "aes128gcm" || !goodTopic.MatchString(push.Topic) {
		return push, http.StatusBadRequest, errors.New("bad method, TTL, Content-Encoding or Topic")
	}
	payload, err := decrypt(body, b.key, b.auth)
	if err == nil {
		err = json.Unmarshal(payload, &push.Push)
	}
	if err != nil {
		return push, http.StatusBadRequest, fmt.Errorf("unreadable payload: %w", err)
	}
	push.Bytes = len(payload)
	return push, http.StatusCreated, nil
}
