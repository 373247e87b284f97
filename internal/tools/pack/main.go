// Command pack builds the release archives. scripts/package runs it, from the root, once the web app is bundled.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const program = "./cmd/agentdeck"

func main() {
	version, into := flag.String("version", "", "what --version prints"), flag.String("into", "", "the folder to write to")
	flag.Parse()
	log.SetFlags(0)
	if err := pack(*version, *into, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func pack(version, into string, targets []string) error {
	if version == "" || strings.ContainsAny(version, " /'\"") {
		return fmt.Errorf("%q can't be a version; use one like v1.2.0", version)
	}
	if err := os.MkdirAll(into, 0o750); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, pair := range targets {
		var t target
		if t.os, t.arch, _ = strings.Cut(pair, "/"); t.arch == "" {
			return fmt.Errorf("%q is not a system; use one like linux/amd64", pair)
		}
		files, err := t.contents(version)
		if err != nil {
			return err
		}
		name := strings.Join([]string{"agentdeck", version, t.os, t.arch}, "-")
		packed, err := archive(name, files)
		if err != nil {
			return err
		}
		if err := publish(filepath.Join(into, name+".tar.gz"), packed); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s.tar.gz\n", sha256.Sum256(packed), name)
	}
	return publish(filepath.Join(into, "SHA256SUMS"), sums.Bytes())
}

func publish(path string, content []byte) error {
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644) //nolint:gosec // a release is for everyone
}

type target struct{ os, arch string }

func (t target) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...) //nolint:gosec // the arguments are this program's
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED=0"), os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

func (t target) contents(version string) (map[string][]byte, error) {
	work, err := os.MkdirTemp("", "pack")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	sources := map[string]string{"agentdeck": filepath.Join(work, "agentdeck"), "README.md": "README.md", "LICENSE": "LICENSE"}
	if _, err := t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.packagedVersion="+version, "-o", sources["agentdeck"], program); err != nil {
		return nil, fmt.Errorf("build for %s/%s: %w", t.os, t.arch, err)
	}
	err = filepath.WalkDir("docs", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			sources[path] = path
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for name, source := range sources {
		if files[name], err = os.ReadFile(source); err != nil { //nolint:gosec // the checkout's own files
			return nil, err
		}
	}
	files["THIRD-PARTY-NOTICES.txt"], err = t.notices()
	return files, err
}

// archive names no owner and no time of its own, so the same files give the same bytes, and say nothing of their builder.
func archive(folder string, files map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	writer := tar.NewWriter(compressor)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: folder + "/" + name, Mode: 0o644, Size: int64(len(files[name])), ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if name == "agentdeck" {
			header.Mode = 0o755
		}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(writer.Close(), compressor.Close())
	return packed.Bytes(), err
}
