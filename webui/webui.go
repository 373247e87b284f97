// Package webui serves the web app. None of it needs a login: the files are the same for everyone.
package webui

import (
	"context"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
)

// bundled holds the app when scripts/build made this binary, and only a placeholder otherwise.
//
//go:embed all:dist
var bundled embed.FS

// New returns a handler for the app's files and for every URL that the app routes itself.
//
// A binary from a plain go install holds no built app. New then says so on notices and builds it with npm,
// once, into the user's cache.
func New(ctx context.Context, notices io.Writer) (http.Handler, error) {
	app, err := fs.Sub(bundled, "dist")
	if err != nil {
		return nil, fmt.Errorf("open the bundled web app: %w", err)
	}
	if !isBuilt(app) {
		if app, err = buildOnce(ctx, notices); err != nil {
			return nil, err
		}
	}
	return loadSite(app)
}

func isBuilt(app fs.FS) bool {
	_, err := fs.Stat(app, shellFile)
	return err == nil
}
