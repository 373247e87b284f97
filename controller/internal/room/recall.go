package room

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Recall is the owner's script that looks up notes for a message. With no Script, there is no recall.
type Recall struct {
	Script  string
	Timeout time.Duration
}

const (
	recallHits        = 4
	recallQueryRunes  = 120
	recallHitBytes    = 500
	recallOutputBytes = 1 << 20

	noteSuffix  = ":note"
	noteLabel   = "note from the user's recall script, not from the user"
	noteHeading = "These may bear on the room's last message to you. Your answer to this note is not posted, so start no new work for it.\n"
)

var recallMark = regexp.MustCompile(`(?i)\brecall:`)

// follow arranges the note for a delivery that has arrived, so that the script can never hold one up.
func (r Recall) follow(l *ledger, m *message, d *delivery) {
	switch {
	case r.Script == "" || !takesNote(d) || m.Speaker != api.SpeakerOwner && !recallMark.MatchString(m.Text):
	case !m.Recalled:
		m.Recalled = true
		l.addChore(chore{Kind: runRecall, Number: m.Number})
	case m.Note != "":
		l.addChore(chore{Kind: sendNote, Session: d.Session, Delivery: d.ID, Number: m.Number})
	}
}

func takesNote(d *delivery) bool { return d.Received && d.Step != api.StepOffer }

// recalled stores what the script found, and has it follow the deliveries that have arrived so far.
func (l *ledger) recalled(number int64, note string) error {
	m, err := l.message(number)
	if err != nil || note == "" || l.Archived {
		return err
	}
	m.Note = note
	for _, d := range m.Deliveries {
		if takesNote(&d) && (d.active() || d.State == api.RoomDone) {
			l.addChore(chore{Kind: sendNote, Session: d.Session, Delivery: d.ID, Number: number})
		}
	}
	l.notice("Recalled:\n%s", note)
	return messageTable.Put(l.tx, l.messageKey(number), *m)
}

// recall returns the script's hits for a message, one a line, or "" if there are none or it fails.
func (m *Manager) recall(ctx context.Context, about *message) string {
	query := recallQuery(about.Text)
	if query == "" || m.Recall.Script == "" {
		return ""
	}
	output, err := m.Recall.run(ctx, m.Host, query)
	var hits []struct{ Claim, Source string }
	if err == nil && json.Unmarshal(output, &hits) != nil {
		err = errors.New("its output is not a JSON list of {claim, source}")
	}
	if err != nil {
		m.Log.Warn("the recall script failed", "error", err)
		return ""
	}
	var lines []string
	for _, hit := range hits {
		if agent.Gist(hit.Claim) == "" || len(lines) == recallHits {
			continue
		}
		if hit.Source != "" {
			hit.Claim += " (" + hit.Source + ")"
		}
		lines = append(lines, "- "+clip(strings.Join(strings.Fields(agent.Clean(hit.Claim)), " "), recallHitBytes, "…"))
	}
	return strings.Join(lines, "\n")
}

// recallQuery never starts with a dash, which the script would take for an option.
func recallQuery(text string) string {
	parts := recallMark.Split(text, 2)
	query := []rune(strings.TrimLeft(strings.Join(strings.Fields(parts[len(parts)-1]), " "), "- "))
	return string(query[:min(len(query), recallQueryRunes)])
}

func (r Recall) run(ctx context.Context, host *hosts.Host, query string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	cmd := host.Interactive(ctx, hosts.Command{Argv: []string{r.Script, "--json", "--topk", strconv.Itoa(recallHits), query}, Dir: host.Home()})
	// A group of its own, so that the timeout ends what it started too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
	output, _ := io.ReadAll(io.LimitReader(stdout, recallOutputBytes)) // what broke it off shows below
	_ = stdout.Close()
	if err = cmd.Wait(); ctx.Err() != nil {
		return nil, fmt.Errorf("it gave no answer within %s", r.Timeout)
	}
	return output, err
}
