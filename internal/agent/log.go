package agent

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// Logger is an Adapter whose CLI keeps a log that a chat can be read from.
type Logger interface {
	// Locate returns the path of a conversation's log, or "" while it has none. It is called whenever the screen changes.
	Locate(ctx context.Context, host *hosts.Host, search Search) string
	Reader
}

// Reader understands one program's logs.
type Reader interface {
	// Open returns the conversation that ends in this file. It has no parts if the file is not a conversation of the owner's.
	// The error is io.ErrUnexpectedEOF while too little has been written to tell.
	Open(ctx context.Context, host *hosts.Host, path string) (Log, error)
	// Decode reads one line, which it must not keep. An unknown or damaged line is the zero Record.
	Decode(line []byte) Record
}

// Recogniser is a Logger whose CLI doesn't say which conversation it has open, so that only a message can show it.
type Recogniser interface {
	// Recognise returns every conversation whose latest message from the user is this one.
	Recognise(ctx context.Context, host *hosts.Host, sent Sent) []string
}

// Sent is a message that was typed into an agent.
type Sent struct {
	Cwd, Text string
	At        time.Time
}

// Occupier is a Logger whose CLI leaves a sign of the conversations that it has open, whoever started it.
type Occupier interface {
	Occupied(ctx context.Context, host *hosts.Host, conversation string) bool
}

// Search asks for a conversation's log.
type Search struct {
	Conversation string
	// Repeated is true when an earlier call has looked everywhere, and found Found.
	Repeated bool
	Found    string
}

// Log is a conversation's files: the starts of those that it continues, then its own.
type Log []LogPart

// LogPart is a file, or its first Size bytes if Size is not 0.
type LogPart struct {
	Path string `json:"path"`
	Size int64  `json:"size,omitempty"`
	// Convert, if set, makes lines for Decode out of a file that has another form, such as a compressed one.
	Convert func(transcript.Source) (transcript.Source, error) `json:"-"`
}

// Path returns the file that the agent appends to, or "".
func (l Log) Path() string {
	if len(l) == 0 {
		return ""
	}
	return l[len(l)-1].Path
}

// Source returns the log's bytes as they are now.
func (l Log) Source(ctx context.Context, host *hosts.Host) (transcript.Source, error) {
	parts := make([]transcript.Source, len(l))
	for i, part := range l {
		file, err := host.File(ctx, part.Path)
		if err != nil {
			return nil, err
		}
		parts[i] = file
		if part.Size > 0 {
			parts[i] = io.NewSectionReader(file, 0, min(part.Size, file.Size()))
		}
		if part.Convert != nil {
			if parts[i], err = part.Convert(parts[i]); err != nil {
				return nil, err
			}
		}
	}
	return transcript.Concat(parts...), nil
}

// Record is what one line of a log means.
type Record struct {
	transcript.Record[api.Message]
	Time time.Time
	// Enqueued is a message that the agent has accepted, and will log when its turn comes.
	Enqueued string
	// ToolEnded is true for a tool's result, which shows that any question about that tool is over.
	ToolEnded bool
	// Mail is the id of the message from another session that this line shows to have arrived.
	Mail string
	// Turn is set by a line that marks the end of a turn.
	Turn TurnMark
	// JoinsTurn is true for a message that may have been taken in the middle of a turn.
	JoinsTurn bool
	// Cwd and Title are set by a line that gives the conversation's folder or its name. Renamed marks a name as the owner's.
	Cwd, Title string
	Renamed    bool
	// Limit is set when the line says that the account has used up its allowance.
	Limit *api.Limit
}

// TurnMark says how a turn ended.
type TurnMark int

// The marks that a log can have.
const (
	TurnDone TurnMark = iota + 1
	TurnAborted
	// TurnPaused leaves subagents at work, whose results will start the agent again.
	TurnPaused
)

// Show makes the record a message of the chat, unless the text is blank.
func (r *Record) Show(role api.Role, text string) {
	if strings.TrimSpace(text) != "" {
		// The text may be a slice of a huge line.
		r.Message = &api.Message{Role: role, Text: strings.Clone(text), Time: r.Time}
	}
}

// Decoder adapts a Reader to the transcript package.
func Decoder(reader Reader) transcript.Decoder[api.Message] {
	return func(line []byte) transcript.Record[api.Message] { return reader.Decode(line).Record }
}

// Messages returns a page's messages with their positions.
func Messages(page transcript.Page[api.Message]) []api.Message {
	messages := make([]api.Message, len(page.Entries))
	for i, entry := range page.Entries {
		messages[i] = entry.Message
		messages[i].At = entry.At
	}
	return messages
}

// Fields returns the members of a line's JSON object, and nil for anything else.
// Values are not decoded until they are asked for, so a huge tool result is only scanned.
func Fields(line []byte) map[string]gjson.Result {
	if !gjson.ValidBytes(line) {
		return nil
	}
	// gjson passes on bytes that aren't UTF-8.
	return gjson.Parse(strings.ToValidUTF8(string(line), "\ufffd")).Map()
}

// JoinText returns a content value that is either a string or a list of blocks, as its text alone.
func JoinText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if strings.EqualFold(block.Get("type").Str, "text") {
			texts = append(texts, block.Get("text").Str)
		}
	}
	return strings.Join(texts, "\n\n")
}
