package agent

import (
	"context"
	"io"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// Historian knows where a program keeps its past conversations. One that is also an Adapter can continue them.
type Historian interface {
	Reader
	Info() Info
	// Conversations lists what is kept under the host's home. There may be thousands, so it should open no log.
	Conversations(ctx context.Context, host *hosts.Host) []Conversation
}

// Conversation is one entry of a Historian's list.
type Conversation struct {
	// ID is what Launch takes to go on with it. Path is the file that Open takes.
	ID, Path string
	// Details, if set, finds what the log's own lines don't say. It is called only for an entry that is shown or searched.
	Details func(ctx context.Context) (title, cwd string)
	// Copy is set for an entry of another tool's export, which gives way to the original.
	Copy *Copy
}

// Copy is a conversation as an export has it.
type Copy struct {
	Agent     string
	UpdatedAt time.Time
	Log       Log
}

// LastFromUser returns the user's latest message in a log, if it is among the last few, and otherwise nil.
func LastFromUser(ctx context.Context, host *hosts.Host, reader Reader, path string) *api.Message {
	log, err := reader.Open(ctx, host, path)
	if err != nil {
		return nil
	}
	source, err := log.Source(ctx, host)
	if err != nil {
		return nil
	}
	const few = 20
	page, _ := transcript.Before(source, Decoder(reader), source.Size(), few) // a short page only finds less
	for i := len(page.Entries) - 1; i >= 0; i-- {
		if message := page.Entries[i].Message; message.Role == api.RoleUser {
			return &message
		}
	}
	return nil
}

// RecogniseAmong implements Recogniser for a Historian.
func RecogniseAmong(ctx context.Context, host *hosts.Host, historian Historian, sent Sent) (ids []string) {
	for _, conversation := range historian.Conversations(ctx, host) {
		// Some file systems keep only whole seconds.
		if file, err := host.File(ctx, conversation.Path); err != nil || file.ModTime().Before(sent.At.Add(-time.Second)) {
			continue
		}
		last := LastFromUser(ctx, host, historian, conversation.Path)
		if last == nil || Gist(last.Text) != Gist(sent.Text) || !last.Time.IsZero() && last.Time.Before(sent.At) {
			continue
		}
		if conversation.Details != nil {
			if _, cwd := conversation.Details(ctx); cwd != "" && !sameFolder(ctx, host, cwd, sent.Cwd) {
				continue
			}
		}
		ids = append(ids, conversation.ID)
	}
	return ids
}

func sameFolder(ctx context.Context, host *hosts.Host, recorded, resolved string) bool {
	if recorded == resolved {
		return true
	}
	followed, err := host.ResolveFolder(ctx, recorded)
	return err == nil && followed == resolved
}

// LocateAmong implements Logger.Locate for a Historian whose conversations stay in one file.
func LocateAmong(ctx context.Context, host *hosts.Host, historian Historian, search Search) string {
	if search.Conversation == "" {
		return ""
	}
	if _, err := host.File(ctx, search.Found); err == nil {
		return search.Found
	}
	for _, conversation := range historian.Conversations(ctx, host) {
		if conversation.ID == search.Conversation {
			return conversation.Path
		}
	}
	return ""
}

// ReadAll returns a part of a source as one slice.
func ReadAll(source transcript.Source, start, end int64) ([]byte, error) {
	content := make([]byte, end-start)
	_, err := io.ReadFull(io.NewSectionReader(source, start, end-start), content)
	return content, err
}
