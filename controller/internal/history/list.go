package history

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

// PageSize is how many conversations a page has, unless it is asked for another number.
const PageSize = 50

// searchSlice is how long one page of a search may look. So results arrive as they are found, through any proxy,
// and a search that nobody asks to go on has ended.
const searchSlice = 200 * time.Millisecond

// A search goes through the list twice: the names, which are quick, and then what was said.
const (
	byName = iota
	byContent
)

// cursor is the last conversation that a page looked at. The zero place is before them all.
type cursor struct {
	pass int
	place
}

func (c cursor) String() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %d %s", c.pass, c.updatedAt, c.id))
}

func parseCursor(text string) (c cursor, err error) {
	if text == "" {
		return c, nil
	}
	plain, _ := base64.RawURLEncoding.DecodeString(text)
	if fields := strings.SplitN(string(plain), " ", 3); len(fields) == 3 && (fields[0] == "0" || fields[0] == "1") {
		c.pass, c.id = int(fields[0][0]-'0'), fields[2]
		if c.updatedAt, err = strconv.ParseInt(fields[1], 10, 64); err == nil {
			return c, nil
		}
	}
	return c, api.Errorf(api.CodeBadRequest, "after must be the next of an earlier page.")
}

func (c cursor) rest(entries []*entry) []*entry {
	if c.id == "" {
		return entries
	}
	i, found := slices.BinarySearchFunc(entries, c.place, func(e *entry, p place) int { return e.place().compare(p) })
	if found {
		i++
	}
	return entries[i:]
}

// List returns the conversations after a cursor, newest first. With a query, it returns those whose title, folder,
// agent and id have all of its words, and after them those in which one message has.
func (h *History) List(ctx context.Context, text, after string, limit int) (api.HistoryPage, error) {
	page := api.HistoryPage{Conversations: []api.Conversation{}}
	at, err := parseCursor(after)
	if err != nil {
		return page, err
	}
	wanted, err := parseQuery(text)
	if err != nil {
		return page, err
	}
	entries := h.last()
	if after == "" || entries == nil {
		entries = h.scan(ctx)
	}
	for began := time.Now(); ; at = (cursor{pass: byContent}) {
		for _, e := range at.rest(entries) {
			if len(page.Conversations) >= limit || !wanted.empty() && at.id != "" && time.Since(began) > searchSlice {
				page.Next = at.String()
				return page, nil
			}
			row, ok := h.match(ctx, e, wanted, at.pass)
			if err := ctx.Err(); err != nil {
				return page, err
			}
			if at.place = e.place(); ok {
				page.Conversations = append(page.Conversations, row)
			}
		}
		if wanted.empty() || at.pass == byContent {
			return page, nil
		}
	}
}

func (h *History) match(ctx context.Context, e *entry, wanted query, pass int) (row api.Conversation, ok bool) {
	summary := e.summary(ctx)
	if summary.hidden {
		return row, false
	}
	row = h.row(e, summary)
	named := wanted.fits(strings.Join([]string{row.Title, row.Cwd, row.Agent, row.ID}, "\n"))
	if pass == byName || named {
		return row, named && pass == byName
	}
	row.Excerpt = e.search(ctx, wanted)
	return row, row.Excerpt != ""
}

func (h *History) row(e *entry, summary summary) api.Conversation {
	row := api.Conversation{
		ID: e.ID, Agent: e.historian.Info().ID, Cwd: summary.cwd, Title: summary.title,
		UpdatedAt: e.updatedAt.UTC().Truncate(time.Millisecond), Problem: summary.problem,
	}
	if e.Copy != nil {
		row.Agent = oneLine(e.Copy.Agent, 40)
	}
	// A date that JSON can't hold would fail the whole page.
	if year := row.UpdatedAt.Year(); year < 1 || year > 9999 {
		row.UpdatedAt = time.Time{}
	}
	if holder := h.options.Sessions.Holder(e.ID); holder != nil {
		row.Session = holder.ID()
		row.Cwd = cmp.Or(row.Cwd, holder.View().Cwd)
	}
	return row
}
