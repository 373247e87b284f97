package pi

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	spinner    = regexp.MustCompile(`^ [\x{2801}-\x{28ff}] `)
	cancelHint = regexp.MustCompile(`(?i)^ .*\besc(ape)?\b.* (cancel|go back|close)`)
	selectHint = regexp.MustCompile(`^ ↑↓ navigate +enter select`)
)

// Read implements agent.Adapter. The input box and every dialog stand between two rules, but only a dialog is padded.
func (Adapter) Read(screen *agent.Screen) agent.Reading {
	lines := screen.Lines
	fullRule := func(line agent.Line) bool { return line.AtMargin() && line.Rule() && line.Width() >= screen.Width-1 }
	bottom := lines.Last(fullRule)
	top := lines[:max(bottom, 0)].Last(fullRule)
	if top < 0 || bottom == top+1 {
		return agent.ReadUnrecognised(screen)
	}
	inside := lines[top+1 : bottom]
	if len(inside) > 2 && (inside[0].Blank() && inside[len(inside)-1].Blank() || inside.TrimEnd().Tail(1).Any(cancelHint)) && len(inside.Trim()) > 0 {
		return readDialog(inside.Trim(), screen.Width).Waiting()
	}
	var rows []string
	for _, line := range inside {
		rows = append(rows, line.Text)
	}
	reading := agent.Reading{State: api.StateIdle, Composer: true, Draft: strings.TrimSpace(strings.Join(rows, "\n"))}
	if lines[:top].TrimEnd().Tail(2).Any(spinner) {
		reading.State = api.StateWorking
	}
	return reading
}

// readDialog finds the options of an extension's question. pi's own pickers search and scroll, so they are shown as text.
func readDialog(body agent.Lines, width int) *agent.Dialog {
	dialog := &agent.Dialog{Text: body.String()}
	if !body.LastParagraph().Any(selectHint) {
		return dialog
	}
	above := body[:len(body)-len(body.LastParagraph())].TrimEnd()
	rows := above.LastParagraph()
	head := above[:len(above)-len(rows)].TrimEnd()
	menu := &agent.Menu{Cursor: -1}
	for _, row := range rows {
		label, chosen := strings.CutPrefix(row.Text, " → ")
		if chosen {
			menu.Cursor = len(menu.Options)
		}
		if last := len(menu.Options) - 1; !chosen && row.Indent() < 3 && last >= 0 {
			menu.Options[last].Label += " " + row.Trimmed()
		} else {
			label = strings.TrimSpace(label)
			menu.Options = append(menu.Options, api.Option{Label: label, Deny: label == "No"})
		}
	}
	if menu.Cursor < 0 || len(head) == 0 {
		return dialog
	}
	sentences := head.Sentences(width)
	if len(sentences) == 0 {
		return dialog
	}
	question := sentences[max(0, slices.IndexFunc(sentences, func(s agent.Lines) bool { return strings.HasSuffix(s[len(s)-1].Text, "?") }))]
	dialog.Menu, dialog.Question, dialog.Detail = menu, question.Unwrap(width), head.Without(question).String()
	return dialog
}
