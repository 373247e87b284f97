package codex

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/transcript"
)

// Codex may pack a rollout that has been cold for a week, and unpacks it before it appends.
const compressedSuffix = ".zst"

// maxUnpacked bounds one line, the decoder's window, and all that is kept of one file.
const maxUnpacked = 64 << 20

func unpack(packed transcript.Source) (*zstd.Decoder, error) {
	return zstd.NewReader(bufio.NewReaderSize(io.NewSectionReader(packed, 0, packed.Size()), 64<<10),
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(2*maxUnpacked))
}

// readHead returns the start of a rollout, as it was written: at least its first line, unless that is past limit.
func readHead(ctx context.Context, host *hosts.Host, file string, limit int64) ([]byte, error) {
	if !strings.HasSuffix(file, compressedSuffix) {
		// The first line is usually about 20 kB.
		if head, err := host.ReadHead(ctx, file, 32<<10); err != nil || bytes.IndexByte(head, '\n') >= 0 {
			return head, err
		}
		return host.ReadHead(ctx, file, limit)
	}
	packed, err := host.File(ctx, file)
	if err != nil {
		return nil, err
	}
	decoder, err := unpack(packed)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	line, err := bufio.NewReader(io.LimitReader(decoder, limit)).ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return line, err
}

// part returns a rollout as a part of a log, cut at size unless that is 0.
func part(file string, size int64) agent.LogPart {
	if !strings.HasSuffix(file, compressedSuffix) {
		return agent.LogPart{Path: file, Size: size}
	}
	// A packed file never changes, so it is unpacked once.
	var once sync.Once
	var kept []byte
	var err error
	return agent.LogPart{Path: file, Convert: func(packed transcript.Source) (transcript.Source, error) {
		once.Do(func() { kept, err = shownLines(packed, size) })
		return bytes.NewReader(kept), err
	}}
}

// shownLines keeps only the lines that the chat needs, which are a small part of a rollout.
func shownLines(packed transcript.Source, size int64) (kept []byte, err error) {
	decoder, err := unpack(packed)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	var plain io.Reader = decoder
	if size > 0 {
		plain = io.LimitReader(decoder, size)
	}
	lines := bufio.NewScanner(plain)
	lines.Buffer(nil, maxUnpacked)
	for lines.Scan() {
		if line := lines.Bytes(); bytes.Contains(line, []byte("event_msg")) {
			if record := (Adapter{}).Decode(line); record.Message != nil || record.OpensTurn || record.Rewind.Turns > 0 {
				kept = append(append(kept, line...), '\n')
			}
		}
		if len(kept) > maxUnpacked {
			return nil, errors.New("the conversation is too large to unpack")
		}
	}
	if len(kept) > 0 {
		// What comes before any damage is still the conversation.
		return kept, nil
	}
	return nil, lines.Err()
}
