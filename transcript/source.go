// Package transcript reads a conversation from an append-only JSONL log, newest first, by byte cursor.
// The work is proportional to what is asked for, not to the size of the log.
package transcript

import (
	"io"
)

// Source is a log's bytes. *io.SectionReader, *bytes.Reader and *hosts.File are sources.
type Source interface {
	io.ReaderAt
	Size() int64
}

// Concat joins sources end to end, for a conversation that continues the start of another log.
func Concat(parts ...Source) Source { return joined(parts) }

type joined []Source

func (j joined) Size() (size int64) {
	for _, part := range j {
		size += part.Size()
	}
	return size
}

func (j joined) ReadAt(p []byte, offset int64) (read int, err error) {
	for _, part := range j {
		if offset >= part.Size() {
			offset -= part.Size()
			continue
		}
		want := int(min(int64(len(p)-read), part.Size()-offset))
		if err := readFull(part, p[read:read+want], offset); err != nil {
			return read, err
		}
		read, offset = read+want, 0
		if read == len(p) {
			return read, nil
		}
	}
	return read, io.EOF
}

func readFull(source Source, p []byte, offset int64) error {
	if read, err := source.ReadAt(p, offset); read < len(p) {
		return err
	}
	return nil
}
