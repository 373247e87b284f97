package web

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/files"
	"github.com/agentdeck/agentdeck/controller/internal/git"
	"github.com/agentdeck/agentdeck/controller/internal/worktree"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Review is the part of the API that shows the changes and the files in a session's folder or a worktree.
type Review struct {
	Worktrees *worktree.Manager
	Differ    *git.Differ
	Office    *files.Office
}

// reviewed is the folder that a request is about.
type reviewed struct {
	git   git.Folder
	files files.Root
	// base is a worktree's base branch.
	base   string
	offset int
}

func (r Review) routes() []route {
	return []route{
		{method: http.MethodGet, path: "/review/:id", handler: r.show},
		{method: http.MethodGet, path: "/review/:id/changes", handler: r.withFolder(listChanges)},
		{method: http.MethodGet, path: "/review/:id/diff", handler: r.withFolder(r.diff)},
		{method: http.MethodGet, path: "/review/:id/files", handler: r.withFolder(listFiles)},
		{method: http.MethodGet, path: "/review/:id/content", handler: r.withFolder(sendFile)},
		{method: http.MethodPost, path: "/review/:id/pdf", handler: r.withFolder(r.convert)},
	}
}

func (r Review) show(c echo.Context) error {
	review, err := r.Worktrees.Review(c.Param("id"))
	return respond(c, review, err)
}

func (r Review) withFolder(handler func(echo.Context, reviewed) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		var folder reviewed
		if text := c.QueryParam("offset"); text != "" {
			offset, err := strconv.ParseUint(text, 10, 31)
			if err != nil {
				return api.Errorf(api.CodeBadRequest, "The offset must be a whole number, 0 or more.")
			}
			folder.offset = int(offset)
		}
		review, err := r.Worktrees.Review(c.Param("id"))
		if err != nil {
			return err
		}
		host, err := r.Worktrees.Sessions.Connected(c.Request().Context(), review.Host)
		if err != nil {
			return err
		}
		folder.git, folder.files = git.Folder{Host: host, Path: review.Root}, files.Root{Host: host, Path: review.Root}
		if review.Worktree != nil {
			folder.base = review.Worktree.Base
		}
		return handler(c, folder)
	}
}

func listChanges(c echo.Context, folder reviewed) error {
	changes, err := folder.git.Changes(c.Request().Context(), folder.base, folder.offset)
	return respond(c, changes, err)
}

func (r Review) diff(c echo.Context, folder reviewed) error {
	diff, err := r.Differ.Diff(c.Request().Context(), folder.git, git.DiffRequest{
		Base: folder.base, Path: c.QueryParam("path"), From: c.QueryParam("from"), Offset: folder.offset, Version: c.QueryParam("version"),
	})
	return respond(c, diff, err)
}

func listFiles(c echo.Context, folder reviewed) error {
	listing, err := folder.files.List(c.Request().Context(), c.QueryParam("path"), c.QueryParam("q"), folder.offset)
	return respond(c, listing, err)
}

// markInert makes a reply a download that no browser would render or run, whatever an agent wrote into it.
func markInert(c echo.Context) {
	header := c.Response().Header()
	header.Set(echo.HeaderContentDisposition, "attachment")
	header.Set(echo.HeaderContentSecurityPolicy, "default-src 'none'; sandbox")
}

func sendFile(c echo.Context, folder reviewed) error {
	limit := int64(-1)
	if text := c.QueryParam("limit"); text != "" {
		parsed, err := strconv.ParseUint(text, 10, 63)
		if err != nil {
			return api.Errorf(api.CodeBadRequest, "The limit must be a whole number, 0 or more.")
		}
		limit = int64(parsed)
	}
	content, err := folder.files.Open(c.Request().Context(), c.QueryParam("path"), limit)
	if err != nil {
		return err
	}
	defer content.Close()
	markInert(c)
	if err := c.Stream(http.StatusOK, echo.MIMEOctetStream, content); err != nil {
		// Ending the reply as usual would pass off a part of the file as all of it.
		panic(http.ErrAbortHandler)
	}
	return nil
}

func (r Review) convert(c echo.Context, folder reviewed) error {
	pdf, err := r.Office.PDF(c.Request().Context(), folder.files, c.QueryParam("path"))
	if err != nil {
		return err
	}
	markInert(c)
	return c.Blob(http.StatusOK, echo.MIMEOctetStream, pdf)
}
