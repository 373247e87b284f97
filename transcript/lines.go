package transcript

import (
	"bytes"
)

const (
	blockSize = 256 << 10
	// maxLine bounds memory. A longer line is skipped unread.
	maxLine = 64 << 20
)

// lines finds lines in a source through one cached block.
type lines struct {
	source     Source
	block      []byte
	blockStart int64
}

func (l *lines) load(start, end int64) error {
	if cap(l.block) < int(end-start) {
		l.block = make([]byte, end-start)
	}
	l.block, l.blockStart = l.block[:end-start], start
	return readFull(l.source, l.block, start)
}

func (l *lines) cached(offset int64) bool {
	return offset >= l.blockStart && offset < l.blockStart+int64(len(l.block))
}

// startBefore returns the offset after the last newline before end, or 0.
func (l *lines) startBefore(end int64) (int64, error) {
	for end > 0 {
		if !l.cached(end - 1) {
			if err := l.load(max(0, end-blockSize), end); err != nil {
				return 0, err
			}
		}
		if i := bytes.LastIndexByte(l.block[:end-l.blockStart], '\n'); i >= 0 {
			return l.blockStart + int64(i) + 1, nil
		}
		end = l.blockStart
	}
	return 0, nil
}

// endAfter returns the offset after the first newline from start on, or -1 while that line is unfinished.
func (l *lines) endAfter(start int64) (int64, error) {
	for size := l.source.Size(); start < size; {
		if !l.cached(start) {
			if err := l.load(start, min(size, start+blockSize)); err != nil {
				return 0, err
			}
		}
		if i := bytes.IndexByte(l.block[start-l.blockStart:], '\n'); i >= 0 {
			return start + int64(i) + 1, nil
		}
		start = l.blockStart + int64(len(l.block))
	}
	return -1, nil
}

// read returns a line without its surrounding space. It is valid until the next call.
func (l *lines) read(start, end int64) (line []byte, err error) {
	switch {
	case end-start > maxLine:
	case l.cached(start) && l.cached(end-1):
		line = l.block[start-l.blockStart : end-l.blockStart]
	default:
		line = make([]byte, end-start)
		err = readFull(l.source, line, start)
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), err
}

// End returns the cursor after the last finished line.
func End(source Source) (int64, error) {
	return (&lines{source: source}).startBefore(source.Size())
}

// Scan calls visit with each finished line from the cursor on, and returns the cursor after them.
// visit must not keep the line.
func Scan(source Source, cursor int64, visit func(line []byte)) (int64, error) {
	reader := lines{source: source}
	for {
		end, err := reader.endAfter(cursor)
		if err != nil || end < 0 {
			return cursor, err
		}
		line, err := reader.read(cursor, end)
		if err != nil {
			return cursor, err
		}
		visit(line)
		cursor = end
	}
}
