package codebuddy

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
)

// folderOf returns a conversation's folder: the one that its log names, or else the only one that fits the log's own folder.
func folderOf(ctx context.Context, host *hosts.Host, file string) string {
	head, _ := host.ReadHead(ctx, file, 64<<10) // the name may still tell
	for line := range bytes.Lines(head) {
		if cwd := gjson.GetBytes(line, "cwd").Str; cwd != "" {
			return cwd
		}
	}
	// A session's folder is home or below it, so the search goes no wider.
	home, err := host.ResolveFolder(ctx, "~")
	if err != nil {
		return ""
	}
	rest, below := strings.CutPrefix(slug(path.Base(path.Dir(file)))+"-", slug(home)+"-")
	if !below {
		return ""
	}
	if fits := foldersFitting(ctx, host, home, rest); len(fits) == 1 {
		return fits[0]
	}
	return ""
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)

// slug names a folder as the CLI does. The desktop app replaces only the slashes, so its names reduce to the same.
func slug(folder string) string {
	return strings.TrimLeft(notAlphanumeric.ReplaceAllString(folder, "-"), "-")
}

// foldersFitting returns the folders below dir that rest can stand for. Each name in rest ends in a dash.
func foldersFitting(ctx context.Context, host *hosts.Host, dir, rest string) (fits []string) {
	if rest == "" {
		return []string{dir}
	}
	children, _ := host.Glob(ctx, dir, "*")
	for _, child := range children {
		if deeper, ok := strings.CutPrefix(rest, notAlphanumeric.ReplaceAllString(path.Base(child), "-")+"-"); ok {
			if _, err := host.ResolveFolder(ctx, child); err == nil {
				fits = append(fits, foldersFitting(ctx, host, child, deeper)...)
			}
		}
	}
	return fits
}
