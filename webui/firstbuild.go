package webui

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

//go:embed src build package.json package-lock.json tsconfig.json
var sources embed.FS

// buildOnce returns the app built from sources, from the user's cache if an earlier start left it there.
func buildOnce(ctx context.Context, notices io.Writer) (fs.FS, error) {
	dir, err := cacheDir()
	if err != nil {
		return nil, err
	}
	app := os.DirFS(dir)
	if isBuilt(app) {
		return app, nil
	}
	if _, err := exec.LookPath("npm"); err != nil {
		return nil, errors.New("this binary builds its web app at first start and npm is not on PATH; " +
			"install Node.js 20 or later, or use a binary from scripts/build")
	}

	_, _ = fmt.Fprintf(notices, "This binary holds the web app's sources only. Building it with npm, once, into %s\n", dir)
	if err := buildInto(ctx, dir); err != nil {
		return nil, fmt.Errorf("build the web app: %w", err)
	}
	return app, nil
}

// cacheDir is named after the sources, so that an upgraded binary never serves its predecessor's app.
func cacheDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a cache folder for the web app: %w", err)
	}
	digest := sha256.New()
	err = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		body, err := sources.ReadFile(name)
		_, _ = fmt.Fprintf(digest, "%s %d\n%s", name, len(body), body)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("read the web app's sources: %w", err)
	}
	return filepath.Join(cache, "agentdeck", fmt.Sprintf("webui-%x", digest.Sum(nil)[:8])), nil
}

// buildInto works beside dir and renames the result, so an interrupted build leaves nothing that looks finished.
func buildInto(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), "building-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()

	if err := os.CopyFS(work, sources); err != nil {
		return err
	}
	if err := npm(ctx, work, "ci", "--ignore-scripts", "--omit=dev", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	if err := npm(ctx, work, "run", "build"); err != nil {
		return err
	}
	// Another daemon may have finished the same build first.
	if err := os.Rename(filepath.Join(work, "dist"), dir); err != nil && !isBuilt(os.DirFS(dir)) {
		return err
	}
	return nil
}

func npm(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, "npm", args...) //nolint:gosec // the arguments are constants in this file
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("npm %s: %w\n%s", args[0], err, bytes.TrimSpace(output))
	}
	return nil
}
