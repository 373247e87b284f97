// Package catalog reads hosts.json and profiles.json, the only places where an owner can define a command.
package catalog

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

// The files' names in the data folder.
const (
	HostsFile    = "hosts.json"
	ProfilesFile = "profiles.json"
)

// lastGoodTable lets remote sessions reconnect after a restart that finds a file broken.
const lastGoodTable store.Table[[]byte] = "catalog"

const (
	maxFileBytes = 1 << 20
	// settleTime lets an editor finish saving, so that a file isn't seen empty or missing on the way.
	settleTime = 50 * time.Millisecond
)

// Contents is the last good version of each file, and what is wrong with the present ones.
type Contents struct {
	Hosts    []Host
	Profiles []Profile
	Mistakes []api.Mistake
	// Changed is true if this reading took in an edit.
	Changed bool
}

// Catalog follows the two files.
type Catalog struct {
	dir    string
	agents []string
	db     *bbolt.DB

	mu       sync.Mutex
	hosts    file[Host]
	profiles file[Profile]
}

// New returns the catalog of a data folder. agents are the ids of the built-in ones. Without db, nothing is remembered.
func New(dir string, agents []string, db *bbolt.DB) *Catalog {
	return &Catalog{
		dir: dir, agents: agents, db: db,
		hosts: file[Host]{name: HostsFile, entry: readHost}, profiles: file[Profile]{name: ProfilesFile, entry: readProfile},
	}
}

// Read returns the contents as of now. The caller must not change them.
func (c *Catalog) Read() Contents {
	c.mu.Lock()
	defer c.mu.Unlock()
	newHosts, newProfiles := c.hosts.refresh(c), c.profiles.refresh(c)
	contents := Contents{Hosts: c.hosts.good, Profiles: c.profiles.good, Changed: newHosts || newProfiles}
	for _, mistake := range []*api.Mistake{c.hosts.mistake, c.profiles.mistake} {
		if mistake != nil {
			contents.Mistakes = append(contents.Mistakes, *mistake)
		}
	}
	return contents
}

type file[T any] struct {
	name  string
	entry func(*object) T

	loaded  bool
	text    []byte
	good    []T
	mistake *api.Mistake
}

func (f *file[T]) refresh(c *Catalog) (edited bool) {
	path := filepath.Join(c.dir, f.name)
	text, err := readFile(path)
	if f.loaded && err == nil && !bytes.Equal(text, f.text) {
		time.Sleep(settleTime)
		text, err = readFile(path)
	}
	if !f.loaded {
		f.good, _ = parse(f.name, c.lastGood(f.name), c.agents, f.entry)
	}
	unchanged := f.loaded && bytes.Equal(text, f.text) && (f.mistake == nil || f.mistake.Line > 0)
	edited, f.loaded = f.loaded && !unchanged && err == nil, true
	switch {
	case err != nil:
		f.mistake = &api.Mistake{File: f.name, Cause: err.Error()}
	case !unchanged:
		var entries []T
		f.text = text
		if entries, f.mistake = parse(f.name, text, c.agents, f.entry); f.mistake == nil {
			f.good = entries
			c.keep(f.name, text)
		}
	}
	return edited
}

// readFile takes a missing file for an empty list.
func readFile(path string) (text []byte, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return []byte("[]"), nil
	case err != nil:
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return nil, errors.New("it is larger than 1 MB")
	default:
		text, err = os.ReadFile(path) //nolint:gosec // one of two names in the data folder
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = errors.New("it can't be read: " + failure.Err.Error())
	}
	return text, err
}

func (c *Catalog) lastGood(name string) (text []byte) {
	if c.db != nil {
		// Without it, a broken file just has no earlier version.
		_ = c.db.View(func(tx *bbolt.Tx) (err error) {
			text, _, err = lastGoodTable.Get(tx, name)
			return err
		})
	}
	return text
}

func (c *Catalog) keep(name string, text []byte) {
	if c.db != nil && !bytes.Equal(text, c.lastGood(name)) {
		_ = c.db.Update(func(tx *bbolt.Tx) error { return lastGoodTable.Put(tx, name, text) }) // likewise
	}
}
