package transcript

import (
	"slices"
)

// Record is what one line means. The zero Record suits a line that is unknown or damaged.
type Record[M any] struct {
	// Message is nil for a line that the chat hides.
	Message *M
	// ID lets a later Rewind point at this line.
	ID string
	// OpensTurn marks the line that Rewind.Turns counts.
	OpensTurn bool
	Rewind    Rewind
}

// Rewind says which of the lines before this one are no longer part of the conversation.
type Rewind struct {
	// To drops everything after the record with this ID. If there is no such record, nothing is dropped.
	To string
	// Turns drops that many turns.
	Turns int
	// All drops everything.
	All bool
}

// Decoder reads one line, which it must not keep.
type Decoder[M any] func(line []byte) Record[M]

// Entry is a message and the offset of its line.
type Entry[M any] struct {
	At      int64
	Message M
}

// Page is the messages from one cursor to another, oldest first.
type Page[M any] struct {
	Entries []Entry[M]
	From    int64
	// More is true when the limit cut the page short. Before(From) continues it.
	More bool
}

// How far back the target of a rewind is looked for: at first, and once a log has shown that it has gaps.
const (
	rewindReach        = 64 << 20
	damagedRewindReach = 1 << 20
)

// Before returns the last messages that start before the cursor, at most limit of them.
func Before[M any](source Source, decode Decoder[M], cursor int64, limit int) (Page[M], error) {
	w := newWalk(source, decode)
	cursor = min(cursor, source.Size())
	if cursor <= 0 {
		return Page[M]{}, nil
	}
	end, err := w.endAfter(cursor - 1)
	if err == nil && end < 0 {
		end, err = w.startBefore(cursor)
	}
	if err != nil {
		return Page[M]{}, err
	}
	return w.collect(end, 0, limit)
}

// Since returns what has changed after the cursor, for a reader that has everything before it.
// The entries replace that reader's own from Page.From on, which is below the cursor after a rewind.
func Since[M any](source Source, decode Decoder[M], cursor int64, limit int) (Page[M], error) {
	w := newWalk(source, decode)
	end, err := w.startBefore(source.Size())
	if err != nil {
		return Page[M]{}, err
	}
	return w.collect(end, max(cursor, 0), limit)
}

// walk goes through a log backwards, which is the direction in which a rewind is known before what it drops.
type walk[M any] struct {
	lines
	decode Decoder[M]
	reach  int64
}

func newWalk[M any](source Source, decode Decoder[M]) *walk[M] {
	return &walk[M]{lines: lines{source: source}, decode: decode, reach: rewindReach}
}

func (w *walk[M]) collect(end, stop int64, limit int) (Page[M], error) {
	page := Page[M]{From: end}
	for page.From > stop {
		record, start, err := w.recordBefore(page.From)
		if err != nil {
			return page, err
		}
		if record.Message != nil {
			if page.More = len(page.Entries) >= limit; page.More {
				break
			}
			page.Entries = append(page.Entries, Entry[M]{At: start, Message: *record.Message})
		}
		if page.From, err = w.skip(record.Rewind, start); err != nil {
			return page, err
		}
	}
	slices.Reverse(page.Entries)
	return page, nil
}

func (w *walk[M]) recordBefore(end int64) (record Record[M], start int64, err error) {
	if start, err = w.startBefore(end - 1); err != nil {
		return record, 0, err
	}
	line, err := w.read(start, end)
	if err != nil {
		return record, 0, err
	}
	return w.decode(line), start, nil
}

// skip returns where the conversation goes on, looking back from a line that carries the rewind.
func (w *walk[M]) skip(rewind Rewind, from int64) (int64, error) {
	switch {
	case rewind.All:
		return 0, nil
	case rewind.To != "":
		return w.skipTo(rewind.To, from)
	}
	for turns := rewind.Turns; turns > 0 && from > 0; {
		record, start, err := w.recordBefore(from)
		if err != nil {
			return 0, err
		}
		from, turns = start, turns+record.Rewind.Turns
		if record.OpensTurn {
			turns--
		}
	}
	return from, nil
}

func (w *walk[M]) skipTo(id string, from int64) (int64, error) {
	for end := from; end > 0 && from-end < w.reach; {
		record, start, err := w.recordBefore(end)
		if err != nil || record.ID == id {
			return end, err
		}
		end = start
	}
	w.reach = damagedRewindReach
	return from, nil
}
