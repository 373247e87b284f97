// Package tlsproxy stands in for the internet in tests. It is an HTTPS proxy on loopback that ends every CONNECT
// itself and gives the request to the handler for that host name. It never resolves a name or dials.
package tlsproxy

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Proxy is a running proxy.
type Proxy struct {
	authority *authority
	caFile    string
	spki      string
	addr      string
	tlsAddr   string
	control   *http.ServeMux
	tunnelled *handoff
	plain     *http.Server
	secure    *http.Server
	cancel    context.CancelFunc
	serving   sync.WaitGroup

	mu    sync.Mutex
	hosts map[string]http.Handler
}

// Start listens on two loopback ports, and writes the certificate of a new authority into dir.
func Start(dir string) (*Proxy, error) {
	ca, err := newAuthority()
	if err != nil {
		return nil, err
	}
	leaf, err := x509.MarshalPKIXPublicKey(&ca.leafKey.PublicKey)
	if err != nil {
		return nil, err
	}
	fingerprint := sha256.Sum256(leaf)
	p := &Proxy{
		authority: ca,
		caFile:    filepath.Join(dir, "test-ca.pem"),
		spki:      base64.StdEncoding.EncodeToString(fingerprint[:]),
		control:   http.NewServeMux(),
		hosts:     map[string]http.Handler{},
	}
	if err := os.WriteFile(p.caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.root.Raw}), 0o600); err != nil {
		return nil, err
	}
	front, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	direct, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, front.Close())
	}
	p.serve(front, direct)
	return p, nil
}

func (p *Proxy) serve(front, direct net.Listener) {
	p.addr, p.tlsAddr, p.tunnelled = front.Addr().String(), direct.Addr().String(), newHandoff(front.Addr())
	var ctx context.Context
	ctx, p.cancel = context.WithCancel(context.Background())
	server := func(handler http.HandlerFunc) *http.Server {
		return &http.Server{
			Handler:           handler,
			ReadHeaderTimeout: time.Minute,
			BaseContext:       func(net.Listener) context.Context { return ctx },
			ErrorLog:          slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
		}
	}
	p.plain, p.secure = server(p.servePlain), server(p.serveSecure)
	config := &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if p.handlerFor(hello.ServerName) == nil {
			return nil, fmt.Errorf("no stand-in for %q", hello.ServerName)
		}
		return p.authority.issue(hello.ServerName)
	}}
	p.serving.Go(func() { _ = p.plain.Serve(front) })
	p.serving.Go(func() { _ = p.secure.Serve(tls.NewListener(direct, config)) })
	p.serving.Go(func() { _ = p.secure.Serve(tls.NewListener(p.tunnelled, config)) })
}

// Close stops the proxy and ends its connections.
func (p *Proxy) Close() {
	p.cancel()
	_ = p.plain.Close()
	_ = p.secure.Close()
	p.serving.Wait()
}

// Handle serves a host name, or with a leading dot every name under it.
func (p *Proxy) Handle(host string, handler http.Handler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hosts[host] = handler
}

// Control serves an http.ServeMux pattern at URL, for tests in another process to steer a stand-in.
func (p *Proxy) Control(pattern string, handler http.HandlerFunc) { p.control.Handle(pattern, handler) }

// URL is the proxy's address, and the base of the control routes.
func (p *Proxy) URL() string { return "http://" + p.addr }

// TLSAddr takes TLS for the same hosts with no CONNECT. It suits Chromium's --host-resolver-rules.
func (p *Proxy) TLSAddr() string { return p.tlsAddr }

// SPKI is the value for Chromium's --ignore-certificate-errors-spki-list.
func (p *Proxy) SPKI() string { return p.spki }

// Env sends another program's HTTPS through the proxy and makes it trust the authority.
// Go ignores SSL_CERT_FILE on macOS, where such a program fails its handshake instead.
func (p *Proxy) Env() []string {
	return []string{"HTTPS_PROXY=" + p.URL(), "NO_PROXY=", "no_proxy=", "SSL_CERT_FILE=" + p.caFile}
}

// Client returns a client that can reach nothing but the proxy.
func (p *Proxy) Client() *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(p.authority.root)
	return &http.Client{Transport: &http.Transport{
		Proxy:             http.ProxyURL(&url.URL{Scheme: "http", Host: p.addr}),
		TLSClientConfig:   &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		DisableKeepAlives: true,
	}}
}

func (p *Proxy) handlerFor(host string) http.Handler {
	p.mu.Lock()
	defer p.mu.Unlock()
	for pattern, handler := range p.hosts {
		if host == pattern || strings.HasPrefix(pattern, ".") && strings.HasSuffix(host, pattern) {
			return handler
		}
	}
	return nil
}

func (p *Proxy) servePlain(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodConnect && r.URL.Port() == "443" && p.handlerFor(r.URL.Hostname()) != nil:
		p.terminate(w)
	case r.Method == http.MethodConnect || r.URL.IsAbs():
		http.Error(w, "no stand-in for that host", http.StatusBadGateway)
	default:
		p.control.ServeHTTP(w, r)
	}
}

func (p *Proxy) terminate(w http.ResponseWriter) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	p.tunnelled.give(bufferedConn{Conn: conn, reader: io.MultiReader(bytes.NewReader(early), conn)})
}

func (p *Proxy) serveSecure(w http.ResponseWriter, r *http.Request) {
	p.handlerFor(r.TLS.ServerName).ServeHTTP(w, r)
}
