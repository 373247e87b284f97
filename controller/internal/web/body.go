package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	// bodyTimeout is for a stranger's whole body, and for each pause in the owner's.
	bodyTimeout = 30 * time.Second
	// replyTimeout starts with the reply, unlike http.Server.WriteTimeout, which would cut off a slow upload.
	replyTimeout = 5 * time.Minute
)

// setDeadlines keeps a stalled client from holding a connection. An upgrade clears both.
// Setting one fails only on a closed connection, which the next read or write reports.
func setDeadlines(c echo.Context) {
	control := http.NewResponseController(c.Response().Writer)
	if c.Request().ContentLength != 0 {
		_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	}
	c.Response().Before(func() { _ = control.SetWriteDeadline(time.Now().Add(replyTimeout)) })
}

// limitBody refuses a declared excess at once, and an undeclared one when it is read.
func limitBody(c echo.Context, limit int64, mayBeSlow bool) error {
	request := c.Request()
	if request.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	if request.ContentLength == 0 {
		return nil
	}
	body := &requestBody{ReadCloser: http.MaxBytesReader(nil, request.Body, limit)}
	if mayBeSlow {
		body.control = http.NewResponseController(c.Response().Writer)
	}
	// net/http inspects the original request's body after the handler, so that one is left as it is.
	limited := *request
	limited.Body = body
	c.SetRequest(&limited)
	return nil
}

// requestBody blames the client for a body that breaks off. With control set, progress extends the deadline.
type requestBody struct {
	io.ReadCloser
	control *http.ResponseController
}

func (b *requestBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	var tooLarge *http.MaxBytesError
	switch {
	case err == nil && b.control != nil:
		_ = b.control.SetReadDeadline(time.Now().Add(bodyTimeout))
	case err != nil && !errors.Is(err, io.EOF) && !errors.As(err, &tooLarge):
		err = api.Errorf(api.CodeBadRequest, "The request's body broke off.")
	}
	return n, err
}

// bind decodes a body that is exactly one JSON object. Unknown fields pass, since a newer client may send more.
func bind(c echo.Context, into any) error {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return api.Errorf(api.CodeBadRequest, "The request's body must be a JSON object.")
	}
	if !utf8.Valid(body) {
		return api.Errorf(api.CodeBadRequest, "The request's body isn't valid UTF-8.")
	}
	err = json.Unmarshal(body, into)
	var wrongType *json.UnmarshalTypeError
	var syntax *json.SyntaxError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &wrongType):
		return api.Errorf(api.CodeBadRequest, "The field %q has the wrong type.", wrongType.Field)
	case errors.As(err, &syntax):
		return api.Errorf(api.CodeBadRequest, "The request's body isn't valid JSON at byte %d.", syntax.Offset)
	}
	return api.Errorf(api.CodeBadRequest, "A value in the request's body is malformed.")
}
