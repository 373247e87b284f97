package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-].*)?$`)

// notices gathers the licences of Go, of every module in this target's binary, and of the web app's packages.
func (t target) notices() ([]byte, error) {
	modules, err := t.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", program)
	if err != nil {
		return nil, err
	}
	root, err := t.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	// Homebrew keeps Go's licence one folder up.
	if _, err := os.Stat(filepath.Join(root, "LICENSE")); err != nil {
		root = filepath.Dir(root)
	}
	var all bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq("Go\t"+root+"\n"+modules, "\n"))) {
		name, folder, _ := strings.Cut(line, "\t")
		texts, err := noticesIn(folder)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&all, "%s\n\n%s\n%s\n", name, texts, strings.Repeat("-", 80))
	}
	app, err := os.ReadFile("webui/dist/licences.txt")
	return append(all.Bytes(), app...), err
}

func noticesIn(folder string) ([]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var texts [][]byte
	for _, entry := range entries {
		if noticeName.MatchString(entry.Name()) && !entry.IsDir() {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name())) //nolint:gosec // a dependency's own file
			if err != nil {
				return nil, err
			}
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("%s has no licence file, so it can't be shipped", folder)
	}
	return bytes.Join(texts, []byte("\n")), nil
}
