// Package audit records who did what, in fixed fields that can hold neither a secret nor terminal text.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// FileName is the log's name inside the data folder. Older logs end in .1, .2 and so on.
const FileName = "audit.log"

const (
	maxFileBytes = 5 << 20
	olderFiles   = 3
	// floodGap keeps a stranger from rotating the evidence away.
	floodGap = time.Minute
)

// Log appends JSON lines to the audit file. It holds no file open, so there is nothing to close.
type Log struct {
	path     string
	maxBytes int64

	mu     sync.Mutex // orders appends and rotation, and guards floods
	floods map[floodKey]flood
}

type floodKey struct {
	event Event
	via   Via
}

type flood struct {
	writtenAt time.Time
	skipped   int
}

// New returns the log in the data folder dir. The first Record makes the file.
func New(dir string) *Log {
	return &Log{path: filepath.Join(dir, FileName), maxBytes: maxFileBytes, floods: map[floodKey]flood{}}
}

// Record appends entry. An event that anyone can cause at will is written once a minute, with a count.
func (l *Log) Record(entry Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := time.Now()
	key := floodKey{entry.Event, entry.Via}
	last := l.floods[key]
	if entry.Event.floodable() {
		if at.Sub(last.writtenAt) < floodGap {
			l.floods[key] = flood{last.writtenAt, last.skipped + 1}
			return nil
		}
		l.floods[key] = flood{writtenAt: at}
	}
	text, err := json.Marshal(entry.line(at, last.skipped))
	if err == nil {
		// A failed rotation must not lose the record too.
		err = errors.Join(l.rotateIfFull(), l.appendLine(text))
	}
	if err != nil {
		return fmt.Errorf("write the audit log: %w", err)
	}
	return nil
}

func (l *Log) appendLine(text []byte) error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(text, '\n'))
	return errors.Join(err, file.Chmod(0o600), file.Close())
}

func (l *Log) rotateIfFull() error {
	if info, err := os.Stat(l.path); err == nil && info.Size() >= l.maxBytes {
		for age := olderFiles; age > 0; age-- {
			if err := os.Rename(l.pathAt(age-1), l.pathAt(age)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func (l *Log) pathAt(age int) string {
	if age == 0 {
		return l.path
	}
	return fmt.Sprintf("%s.%d", l.path, age)
}
