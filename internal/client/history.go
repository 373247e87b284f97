package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/agentdeck/agentdeck/internal/api"
)

// History calls found with each page of the conversations that fit the query, until it returns false or there are no more.
func (c *Client) History(ctx context.Context, query string, found func([]api.Conversation) bool) error {
	for after := ""; ; {
		parameters := url.Values{"q": {query}, "after": {after}, "limit": {strconv.Itoa(api.MaxPageConversations)}}
		page, err := Call[api.HistoryPage](ctx, c, http.MethodGet, "/history?"+parameters.Encode(), nil)
		if err != nil || !found(page.Conversations) || page.Next == "" {
			return err
		}
		after = page.Next
	}
}

// Continue returns the session that has a past conversation, and starts one if there is none.
func (c *Client) Continue(ctx context.Context, conversation string) (api.Session, error) {
	return Call[api.Session](ctx, c, http.MethodPost, "/history/"+url.PathEscape(conversation)+"/continue", nil)
}

// Usage returns the agents' limits.
func (c *Client) Usage(ctx context.Context, check api.UsageCheck) ([]api.Usage, error) {
	return Call[[]api.Usage](ctx, c, http.MethodPost, "/usage", check)
}
