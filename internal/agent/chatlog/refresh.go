package chatlog

import (
	"context"
	"net/http"
	"time"
)

const (
	staleAfter     = 10 * time.Minute
	refreshTimeout = time.Minute
)

// refresher asks the extractor for a new export. No listing waits for it.
type refresher struct {
	url    string
	wanted chan struct{}
}

func (r refresher) noteAge(age time.Duration) {
	if r.url != "" && age > staleAfter {
		select {
		case r.wanted <- struct{}{}:
		default:
		}
	}
}

// Run asks when a listing has found the export stale, at most once in staleAfter, until ctx ends.
func (r refresher) Run(ctx context.Context, report func(error)) {
	var asked time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.wanted:
		}
		if asked.IsZero() || time.Since(asked) >= staleAfter {
			asked = time.Now()
			if err := r.ask(ctx); err != nil && ctx.Err() == nil {
				report(err)
			}
		}
	}
}

func (r refresher) ask(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, nil)
	if err != nil {
		return err
	}
	request.Close = true
	// Not a client, which would follow a redirect to an address that the owner didn't name.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
