package webui

import (
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func exampleApp() fstest.MapFS {
	app := fstest.MapFS{}
	for _, name := range []string{".keep", "index.html", "sw.js", "assets/a.js", "assets/a.js.gz", "assets/a.js.br"} {
		app[name] = &fstest.MapFile{Data: []byte(name)}
	}
	return app
}

func fetch(t *testing.T, method, target string, header http.Header) *httptest.ResponseRecorder {
	t.Helper()
	handler, err := loadSite(exampleApp())
	if err != nil {
		t.Fatal(err)
	}
	request := httptest.NewRequestWithContext(t.Context(), method, target, nil)
	request.Header = header
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	return reply
}

func TestServesTheRightFile(t *testing.T) {
	const forever = "public, max-age=31536000, immutable"
	for _, want := range []struct{ target, accept, file, encoding, cache string }{
		{"/", "br", "index.html", "", "no-cache"},
		{"/s/abc/terminal", "", "index.html", "", "no-cache"},
		{"/sw.js", "", "sw.js", "", "no-cache"},
		{"/assets/a.js", "", "assets/a.js", "", forever},
		{"/assets/a.js", "gzip, deflate, br", "assets/a.js.br", "br", forever},
		{"/assets/a.js", "gzip;q=0.5, br;q=0", "assets/a.js.gz", "gzip", forever},
	} {
		reply := fetch(t, http.MethodGet, want.target, http.Header{"Accept-Encoding": {want.accept}})
		got := want
		got.file = reply.Body.String()
		got.encoding = reply.Header().Get("Content-Encoding")
		got.cache = reply.Header().Get("Cache-Control")
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestMissingFilesAreNotThePage(t *testing.T) {
	for _, target := range []string{"/assets/old.js", "/assets/old", "/assets/a.js.gz", "/api/v1/none", "/.keep", "/../go.mod"} {
		if code := fetch(t, http.MethodGet, target, nil).Code; code != http.StatusNotFound {
			t.Errorf("GET %s: got %d, want 404", target, code)
		}
	}
	if code := fetch(t, http.MethodPost, "/", nil).Code; code != http.StatusMethodNotAllowed {
		t.Errorf("POST /: got %d, want 405", code)
	}
}

func TestAnUnchangedPageIsNotSentAgain(t *testing.T) {
	etag := fetch(t, http.MethodGet, "/", nil).Header().Get("ETag")
	if code := fetch(t, http.MethodGet, "/new", http.Header{"If-None-Match": {etag}}).Code; code != http.StatusNotModified {
		t.Errorf("got %d, want 304", code)
	}
}

// emptyMachine has an empty cache and nothing on PATH. It returns the folder that PATH names.
func emptyMachine(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(home, "cache"))
	t.Setenv("PATH", home)
	return home
}

func TestMissingNpmNamesTheRemedy(t *testing.T) {
	emptyMachine(t)
	_, err := buildOnce(t.Context(), &bytes.Buffer{})
	if err == nil || !strings.Contains(err.Error(), "install Node.js") {
		t.Fatalf("got %v, want advice to install Node.js", err)
	}
}

func TestAFailedBuildSaysWhyAndLeavesNothing(t *testing.T) {
	script := []byte("#!/bin/sh\necho the registry is down\nexit 1\n")
	if err := os.WriteFile(filepath.Join(emptyMachine(t), "npm"), script, 0o700); err != nil { //nolint:gosec // it must run
		t.Fatal(err)
	}
	var notices bytes.Buffer
	_, err := buildOnce(t.Context(), &notices)
	if err == nil || !strings.Contains(err.Error(), "the registry is down") {
		t.Errorf("got %v, want npm's own words", err)
	}
	if !strings.Contains(notices.String(), "Building it with npm") {
		t.Errorf("notices = %q, want word of the build", &notices)
	}
	dir, err := cacheDir()
	if err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(filepath.Dir(dir)); err != nil || len(left) > 0 {
		t.Errorf("the cache holds %v (%v), want nothing", left, err)
	}
}

func TestALaterStartUsesTheCacheWithoutNpm(t *testing.T) {
	emptyMachine(t)
	dir, err := cacheDir()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, exampleApp()); err != nil {
		t.Fatal(err)
	}
	var notices bytes.Buffer
	app, err := buildOnce(t.Context(), &notices)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fs.Stat(app, "sw.js"); err != nil || notices.Len() > 0 {
		t.Errorf("got %v and notices %q, want the cached app in silence", err, &notices)
	}
}
