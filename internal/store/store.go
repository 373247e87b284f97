// Package store opens the daemon's database and keeps JSON records in it.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// FileName is the database's name inside the data folder.
const FileName = "deck.db"

// ErrInUse means that another process has the database open.
var ErrInUse = errors.New("the database is in use")

// lockWait covers a daemon that was killed a moment ago and still holds its lock.
const lockWait = 500 * time.Millisecond

// Open opens the database in dir, and makes both if they are missing.
// A file that is damaged, or from a newer version, is refused untouched.
func Open(dir string) (*bbolt.DB, error) {
	if err := makePrivateDir(dir); err != nil {
		return nil, fmt.Errorf("can't use the data folder: %w; fix that or set AGENT_DECK_DATA_DIR", err)
	}
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return nil, fmt.Errorf("create %s: %w", path, err)
		}
	}
	format, err := check(path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, err
	}
	db, err := openFile(path, false)
	// With nothing to write, the daemon starts on a full disk too.
	if err != nil || format == len(migrations) {
		return db, err
	}
	if err := db.Update(migrate); err != nil {
		return nil, errors.Join(fmt.Errorf("upgrade %s: %w", path, err), db.Close())
	}
	return db, nil
}

func makePrivateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700) //nolint:gosec // a folder needs its search bit
}

func openFile(path string, readOnly bool) (*bbolt.DB, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockWait, ReadOnly: readOnly, PreLoadFreelist: true})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrInUse
	}
	return db, err
}

// create builds the database under another name, so that a crash never leaves an empty deck.db
// and an empty deck.db is always damage.
func create(path string) error {
	temp, err := os.CreateTemp(filepath.Dir(path), FileName+".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err := temp.Close(); err != nil {
		return err
	}
	db, err := openFile(temp.Name(), false)
	if err != nil {
		return err
	}
	if err := errors.Join(db.Update(migrate), db.Close()); err != nil {
		return err
	}
	// Link, unlike rename, loses to a daemon that got there first.
	if err := os.Link(temp.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// check reads the whole file without writing to it.
func check(path string) (format int, err error) {
	format, err = readAll(path)
	switch {
	case errors.Is(err, ErrInUse), errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrNotExist):
		return 0, err
	case err != nil:
		return 0, fmt.Errorf("%s is damaged (%w) and was left as it is; restore a copy, or move it away to set up again and adopt the running sessions", path, err)
	case format > len(migrations):
		return 0, fmt.Errorf("%s has format %d and this version reads up to %d; upgrade Agent Deck", path, format, len(migrations))
	}
	return format, nil
}

func readAll(path string) (format int, err error) {
	// bbolt maps the file and trusts it, so damage shows as a panic or a memory fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	if info.Size() == 0 {
		return 0, errors.New("it is empty")
	}
	db, err := openFile(path, true)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	err = db.View(func(tx *bbolt.Tx) error {
		if tx.Size() > info.Size() {
			return errors.New("it is cut short")
		}
		if format = formatOf(tx); format == 0 {
			return errors.New("it has no format version")
		}
		if format > len(migrations) {
			return nil
		}
		return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			return bucket.ForEach(func(_, value []byte) error { return checkRecord(name, value) })
		})
	})
	return format, err
}
