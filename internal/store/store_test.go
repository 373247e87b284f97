package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
)

const notes Table[string] = "notes"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled returns the folder of a closed database that spans many pages.
func filled(t *testing.T, more func(*bbolt.Tx) error) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	db, err := Open(dir)
	must(t, err)
	must(t, db.Update(func(tx *bbolt.Tx) error {
		for i := range 200 {
			must(t, notes.Put(tx, strings.Repeat("k", i+1), strings.Repeat("v", 500)))
		}
		return more(tx)
	}))
	must(t, db.Close())
	return dir
}

func nothing(*bbolt.Tx) error { return nil }

func TestOpenIsPrivateAndExclusive(t *testing.T) {
	dir := filled(t, nothing)
	must(t, errors.Join(os.Chmod(dir, 0o755), os.Chmod(filepath.Join(dir, FileName), 0o644)))
	db, err := Open(dir)
	must(t, err)
	defer db.Close()
	for path, want := range map[string]os.FileMode{dir: 0o700, filepath.Join(dir, FileName): 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	if _, err := Open(dir); !errors.Is(err, ErrInUse) {
		t.Errorf("a second Open gave %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func refusedUntouched(t *testing.T, dir, words string) {
	t.Helper()
	before, err := os.ReadFile(filepath.Join(dir, FileName))
	must(t, err)
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
	if after, _ := os.ReadFile(filepath.Join(dir, FileName)); !bytes.Equal(before, after) {
		t.Error("the file was changed")
	}
}

func TestDamageIsReportedAndLeftAlone(t *testing.T) {
	page := os.Getpagesize()
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"text":      func([]byte) []byte { return []byte("not a database") },
		"cut short": func(b []byte) []byte { return b[:5*page] },
		"no header": func(b []byte) []byte { return slices.Concat(make([]byte, 2*page), b[2*page:]) },
		"zeroed":    func(b []byte) []byte { return slices.Concat(b[:2*page], make([]byte, len(b)-2*page)) },
		"noise":     func(b []byte) []byte { return slices.Concat(b[:2*page], bytes.Repeat([]byte{0xa5}, len(b)-2*page)) },
		"one value": func(b []byte) []byte { return bytes.Replace(b, []byte(`"vvvv`), []byte("\x00vvvv"), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := filled(t, nothing)
			content, err := os.ReadFile(filepath.Join(dir, FileName))
			must(t, err)
			must(t, os.WriteFile(filepath.Join(dir, FileName), damage(content), 0o600))
			refusedUntouched(t, dir, "is damaged")
		})
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := filled(t, func(tx *bbolt.Tx) error { return Table[int](metaBucket).Put(tx, formatKey, len(migrations)+1) })
	refusedUntouched(t, dir, "upgrade Agent Deck")
}

func TestTablePrefixes(t *testing.T) {
	db, err := Open(t.TempDir())
	must(t, err)
	defer db.Close()
	must(t, db.Update(func(tx *bbolt.Tx) error {
		if _, found, err := notes.Get(tx, "a/1"); found || err != nil {
			t.Errorf("an empty table gave %v, %v", found, err)
		}
		for _, key := range []string{"b/1", "a/2", "a/1", "ab/1"} {
			must(t, notes.Put(tx, key, key))
		}
		must(t, notes.Clear(tx, "a/"))
		var left []string
		must(t, notes.Each(tx, "", func(_, value string) error { left = append(left, value); return nil }))
		if !slices.Equal(left, []string{"ab/1", "b/1"}) {
			t.Errorf("left %q", left)
		}
		return nil
	}))
}
