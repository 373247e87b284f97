package history

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

const (
	titleRunes = 100
	// firstRead is as far as most logs need to be read for their first prompt, and lastRead as far as any is.
	firstRead, lastRead = 16 << 10, 64 << 20
	// tailBytes is where the latest name is looked for, in lines of at most nameLineBytes.
	tailBytes, nameLineBytes = 64 << 10, 1 << 10
)

// summary is what a row shows of a log.
type summary struct {
	title, cwd, problem string
	// hidden is true for a subagent's log, and for one in which the owner has said nothing.
	hidden bool
}

// known holds a summary once it has been read.
type known struct {
	mu      sync.Mutex
	summary *summary
}

func (e *entry) summary(ctx context.Context) summary {
	e.known.mu.Lock()
	defer e.known.mu.Unlock()
	if e.known.summary != nil {
		return *e.known.summary
	}
	read, err := e.summarise(ctx)
	if err != nil {
		// Not remembered: mending a file's permissions changes neither its size nor its time.
		return summary{title: "Unreadable conversation", problem: explain(err)}
	}
	if ctx.Err() == nil {
		e.known.summary = &read
	}
	return read
}

// explain says what is wrong with a log, without its path.
func explain(err error) string {
	switch form, misshapen := errors.AsType[agent.FormError](err); {
	case misshapen:
		return "Its log can't be read: " + form.Error() + "."
	case errors.Is(err, fs.ErrPermission):
		return "Its log can't be read: permission is denied."
	case errors.Is(err, fs.ErrNotExist):
		return "Its log has been moved or deleted."
	}
	return "Its log is damaged, or cut short."
}

// source returns the conversation's lines. It is nil for a log that is no conversation of the owner's.
func (e *entry) source(ctx context.Context) (transcript.Source, error) {
	if e.Copy != nil {
		return e.Copy.Log.Source(ctx, e.host)
	}
	log, err := e.historian.Open(ctx, e.host, e.Path)
	if err != nil || len(log) == 0 {
		return nil, err
	}
	return log.Source(ctx, e.host)
}

func (e *entry) summarise(ctx context.Context) (summary, error) {
	source, err := e.source(ctx)
	if err != nil || source == nil {
		return summary{hidden: true}, err
	}
	var facts facts
	var cursor int64
	for size := int64(firstRead); ; size *= 4 {
		cursor, err = transcript.Scan(io.NewSectionReader(source, 0, min(size, source.Size())), cursor, func(line []byte) {
			if facts.prompt == "" {
				facts.note(e.historian.Decode(line))
			}
		})
		if err != nil {
			return summary{}, err
		}
		if facts.prompt != "" || size >= min(lastRead, source.Size()) {
			break
		}
	}
	if facts.prompt == "" && !facts.answered && source.Size() <= lastRead {
		return summary{hidden: true}, nil
	}
	// This starts in the middle of a line, which decodes as nothing.
	_, err = transcript.Scan(source, max(0, source.Size()-tailBytes), func(line []byte) {
		if len(line) <= nameLineBytes {
			facts.noteName(e.historian.Decode(line))
		}
	})
	var title, cwd string
	if e.Details != nil {
		title, cwd = e.Details(ctx)
	}
	title = cmp.Or(oneLine(title, titleRunes), facts.title, facts.prompt, "Untitled")
	return summary{title: title, cwd: strings.Clone(cmp.Or(cwd, facts.cwd))}, err
}

// facts is what the lines read so far have said.
type facts struct {
	prompt, title, cwd string
	renamed, answered  bool
}

func (f *facts) note(record agent.Record) {
	f.noteName(record)
	if f.cwd == "" {
		f.cwd = record.Cwd
	}
	if message := record.Message; message != nil && message.Role == api.RoleUser {
		f.prompt = oneLine(message.Text, titleRunes)
	} else if message != nil && message.Role == api.RoleAssistant {
		// A conversation that a slash command began has answers, but no prompt.
		f.answered = true
	}
}

func (f *facts) noteName(record agent.Record) {
	if title := oneLine(record.Title, titleRunes); title != "" && (record.Renamed || !f.renamed) {
		f.title, f.renamed = title, record.Renamed
	}
}

func oneLine(text string, limit int) string {
	// Cut first: the text can be megabytes.
	runes := []rune(strings.Join(strings.Fields(agent.Clean(text[:min(len(text), 16*limit)])), " "))
	if len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return string(runes)
}
