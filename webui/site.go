package webui

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

const (
	shellFile = "index.html"
	// hashedPrefix holds the files whose names change with their content.
	hashedPrefix = "assets/"
)

// site is the built app, the compressed copies (.br and .gz) included.
type site struct {
	files fs.FS
	etags map[string]string
}

func loadSite(app fs.FS) (http.Handler, error) {
	s := site{files: app, etags: map[string]string{}}
	err := fs.WalkDir(app, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		body, err := fs.ReadFile(app, name)
		sum := sha256.Sum256(body)
		s.etags[name] = fmt.Sprintf(`"%x"`, sum[:8])
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the web app: %w", err)
	}
	return s, nil
}

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
		return
	}
	name := strings.TrimPrefix(path.Clean("/"+r.URL.Path), "/")
	if isAppURL(name) {
		name = shellFile
	}
	chosen, kind := name, contentType(name)
	if s.etags[name] == "" || kind == "" {
		http.NotFound(w, r)
		return
	}

	for _, encoding := range [...]struct{ token, suffix string }{{"br", ".br"}, {"gzip", ".gz"}} {
		if packed := name + encoding.suffix; s.etags[packed] != "" && accepts(r, encoding.token) {
			header.Set("Content-Encoding", encoding.token)
			chosen = packed
			break
		}
	}
	// Read for each request, which is rare, rather than kept in memory beside the binary's own copy.
	body, err := fs.ReadFile(s.files, chosen)
	if err != nil {
		header.Del("Content-Encoding")
		http.Error(w, "The web app's files have been removed; restart Agent Deck.", http.StatusServiceUnavailable)
		return
	}
	header.Add("Vary", "Accept-Encoding")
	header.Set("Content-Type", kind)
	header.Set("ETag", s.etags[chosen])
	if strings.HasPrefix(name, hashedPrefix) {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	} else {
		header.Set("Cache-Control", "no-cache")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// isAppURL reports whether the app routes name itself. A missing script or API route must stay a 404:
// a browser that got the page instead would cache it under that name.
func isAppURL(name string) bool {
	return path.Ext(name) == "" && !strings.HasPrefix(name, hashedPrefix) && !strings.HasPrefix(name+"/", "api/")
}

// contentType avoids package mime, whose answers depend on the system's tables.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".txt":
		return "text/plain; charset=utf-8"
	case ".webmanifest":
		return "application/manifest+json"
	case ".svg":
		return "image/svg+xml"
	case ".png":
		return "image/png"
	}
	return ""
}

func accepts(r *http.Request, encoding string) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		token, parameter, _ := strings.Cut(offer, ";")
		if strings.TrimSpace(token) == encoding {
			weight, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(parameter), "q="), 64)
			return err != nil || weight > 0
		}
	}
	return false
}
