package agents

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/config"
)

// diagnosedBytes is how much of a log is looked at to say what is wrong with it.
const diagnosedBytes = 4 << 20

const form = "; a log has one JSON object on each line"

var (
	errOldLineEnds = errors.New("the file's lines end in CR alone; save it with LF or CRLF line ends")
	errArray       = errors.New("the file is a JSON array" + form + ", which jq -c '.[]' makes")

	arrayStart = regexp.MustCompile(`^\x{feff}?\s*\[\s*[{\]]`)
)

func hasOldLineEnds(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.Contains(text, []byte("\r")) && !bytes.Contains(text, []byte("\n"))
}

// checkCapture refuses what would be misread as some other screen.
func checkCapture(text []byte) error {
	switch err := agent.CheckEncoding(text); {
	case len(text) > maxCaptureBytes:
		return fmt.Errorf("the capture is over %d MiB; give one screen", maxCaptureBytes>>20)
	case err != nil:
		return err
	case !utf8.Valid(text):
		return errors.New("the file is not UTF-8; save it as UTF-8 text")
	case hasOldLineEnds(text):
		return errOldLineEnds
	}
	return nil
}

// checkLines says why the start of a file is not a JSON object to a line. One that is empty, or cut short in its first line, passes.
func checkLines(head []byte) error {
	if err := agent.CheckEncoding(head); err != nil {
		return err
	}
	head = bytes.TrimSpace(bytes.TrimPrefix(head, []byte("\ufeff")))
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	switch first = bytes.TrimSpace(first); {
	case len(head) == 0:
		return nil
	case hasOldLineEnds(head):
		return errOldLineEnds
	case string(first) == "{":
		return errors.New("the file's JSON is spread over several lines" + form + ", which jq -c . makes")
	case len(rest) == 0 && bytes.HasPrefix(first, []byte(`{"`)) && !bytes.Contains(first, []byte("}{")):
		return nil
	}
	for line := range bytes.Lines(head) {
		if len(agent.Fields(line)) > 0 {
			return nil
		}
	}
	return errors.New("no line of the file is a JSON object" + form)
}

// checkLog returns nil if the file is this agent's kind of log, even one in which nothing has been said.
func checkLog(ctx context.Context, host *hosts.Host, agentID, path string, hasMessages bool) error {
	head, err := host.ReadHead(ctx, path, diagnosedBytes)
	switch {
	case err != nil:
		return err
	case arrayStart.Match(head):
		// Its last element, which no comma follows, may have passed for a line.
		return errArray
	case hasMessages:
		return nil
	}
	for _, other := range Historians(config.Settings{}) {
		if id := other.Info().ID; id != agentID {
			if messages, _ := readLog(ctx, host, other, path, 1); len(messages) > 0 {
				return fmt.Errorf("the file has no messages of %s, but reads as a log of %s; try --agent %s", agentID, id, id)
			}
		}
	}
	return checkLines(head)
}
