package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

func TestTheAppsOriginServesNoAgentsFileAndProxiesNothing(t *testing.T) {
	t.Parallel()
	const page = "<script>agentWritten()</script>"
	d := startDeck(t)
	owner, _ := d.setUpLogin()
	shell := d.open("shell")
	d.must(d.WriteFile("project/page.html", page))
	var attachment api.Attachment
	owner.do(http.MethodPost, shell.path+"/attachments?name=page.html", page, &attachment)
	var reached atomic.Bool
	devServer := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer devServer.Close()
	port := devServer.URL[strings.LastIndex(devServer.URL, ":")+1:]

	attachments := "/api/v1" + shell.path + "/attachments/"
	for _, path := range []string{
		"/page.html", "/project/page.html", d.Project + "/page.html", "/assets/..%2f..%2fproject/page.html",
		attachments + attachment.ID, attachments + "page.html", "/attachments/" + shell.id + "/page.html",
		"/proxy/" + port + "/", "/?url=" + url.QueryEscape(devServer.URL),
	} {
		if _, text := owner.fetch(http.MethodGet, path, nil); strings.Contains(text, "agentWritten") || reached.Load() {
			t.Errorf("%s gave %s, and the dev server was reached: %v", path, text, reached.Load())
		}
	}
}

func TestShellCharactersInAFolderANameOrAnIDRunNothing(t *testing.T) {
	t.Parallel()
	const text = "a'\"; touch ran; $(touch ran) `touch ran` #(touch ran)"
	d := startDeck(t)
	folder := filepath.Join(d.Project, text)
	d.must(os.Mkdir(folder, 0o700))
	shell := d.create(api.NewSession{Agent: "shell", Cwd: folder, Name: text})
	shell.send("touch here")
	d.eventually("a file in that folder", func() bool { return d.exists(filepath.Join(text, "here")) })
	d.refuses("no session", "screen", text+"x")
	if got := shell.view(); got.Name != text || got.Cwd != folder {
		t.Errorf("got %+v", got)
	}
	for _, dir := range []string{d.Home, d.Project, folder} {
		if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
			t.Errorf("a command ran in %s", dir)
		}
	}
}
