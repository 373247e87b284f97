package devtunnel

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"time"
)

const (
	maxBodyBytes = 16 << 20
	// OwnerCookie stands for the GitHub sign-in that a private tunnel asks for. Any value will do.
	OwnerCookie = "stand_in_owner"

	warningCookie = "tunnel_phishing_protection"
	warningPage   = `<!doctype html><html lang="en"><title>Dev tunnels</title><h1>You are about to connect to a developer tunnel</h1>` +
		`<button onclick="document.cookie='` + warningCookie + `=1;path=/;secure';location.reload()">Continue</button></html>`
)

// ServeHTTP is the relay. It forwards to the tunnel's port on loopback, and only while a host is connected.
func (s *StandIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	tunnel, port := s.route(r.Host)
	switch {
	case port == nil:
		http.NotFound(w, r)
	case !tunnel.Anonymous && !port.Anonymous && !hasCookie(r, OwnerCookie):
		w.Header().Set("Location", "https://sign-in.invalid/")
		w.WriteHeader(http.StatusFound)
	case r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") &&
		r.Header.Get("X-Tunnel-Skip-AntiPhishing-Page") == "" && !hasCookie(r, warningCookie):
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-cache,no-store")
		_, _ = io.WriteString(w, warningPage)
	case !s.isAlive(tunnel.Host):
		w.WriteHeader(http.StatusOK)
	case tunnel.Stalled:
		w.WriteHeader(http.StatusGatewayTimeout)
	case r.ContentLength > maxBodyBytes:
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	default:
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		go s.cutWhenUnhosted(ctx, cancel, r.Host, tunnel.Host)
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		forwarder(*port, r.Host).ServeHTTP(w, r.WithContext(ctx))
	}
}

func (s *StandIn) route(hostname string) (*Tunnel, *Port) {
	state, _ := s.State()
	for _, tunnel := range state.Tunnels {
		for _, port := range tunnel.Ports {
			if tunnel.hostname(port.Number) == hostname {
				return &tunnel, &port
			}
		}
	}
	return nil, nil
}

// cutWhenUnhosted ends a request or WebSocket along with the host that carries it.
func (s *StandIn) cutWhenUnhosted(ctx context.Context, cut func(), hostname string, host int) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(5 * pollEvery):
		}
		if tunnel, _ := s.route(hostname); tunnel == nil || tunnel.Host != host || !s.isAlive(host) {
			cut()
		}
	}
}

func forwarder(port Port, hostname string) *httputil.ReverseProxy {
	number := strconv.Itoa(port.Number)
	public, local := "https://"+hostname, "http://localhost:"+number
	return &httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true, DialContext: dialLocalhost},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", "localhost:"+number
			if port.HostHeader != unchanged {
				r.Out.Host = r.Out.URL.Host
			}
			if port.OriginHeader != unchanged && r.In.Header.Get("Origin") == public {
				r.Out.Header.Set("Origin", local)
			}
			r.Out.Header.Set("X-Forwarded-For", "10.240.0.4")
			r.Out.Header.Set("X-Forwarded-Host", hostname)
			r.Out.Header.Set("X-Forwarded-Proto", "https")
		},
		ModifyResponse: func(response *http.Response) error {
			header := response.Header
			header.Set("Strict-Transport-Security", "max-age=31536000; includeSubDomains")
			header.Set("Referrer-Policy", "same-origin")
			header.Set("Cache-Control", "no-cache,no-store")
			header.Add("Set-Cookie", ".Tunnels.Relay.WebForwarding.Cookies=stand-in; path=/; secure; samesite=none")
			if path, isLocal := strings.CutPrefix(header.Get("Location"), local); isLocal {
				header.Set("Location", public+path)
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
				w.WriteHeader(http.StatusRequestEntityTooLarge)
				return
			}
			w.WriteHeader(http.StatusBadGateway)
		},
	}
}

// dialLocalhost reaches "localhost" without a resolver. The real host may try IPv6 first, but a test's own server
// is sure to hold only the IPv4 address.
func dialLocalhost(ctx context.Context, _, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp4", strings.Replace(address, "localhost", "127.0.0.1", 1))
}

func hasCookie(r *http.Request, name string) bool {
	_, err := r.Cookie(name)
	return err == nil
}
