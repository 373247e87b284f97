package api

import "time"

// The sizes of a review's pages, and its limits.
const (
	PageChanges   = 200
	PageDiffLines = 500
	PageFiles     = 200
	// MaxFileBytes is the largest file that can be previewed or downloaded.
	MaxFileBytes = 256 << 20
	// MaxOfficeBytes is the largest document that is converted to PDF.
	MaxOfficeBytes = 50 << 20
)

// Review is a folder that can be looked at: a session's, or a worktree.
type Review struct {
	Name string `json:"name"`
	Host string `json:"host"`
	// Root is the folder that every path is relative to.
	Root string `json:"root"`
	// Session is empty for a worktree that no session uses.
	Session  string    `json:"session,omitempty"`
	Worktree *Worktree `json:"worktree,omitempty"`
}

// ChangeKind says what happened to a file.
type ChangeKind string

// The kinds of change.
const (
	ChangeAdded      ChangeKind = "added"
	ChangeModified   ChangeKind = "modified"
	ChangeDeleted    ChangeKind = "deleted"
	ChangeRenamed    ChangeKind = "renamed"
	ChangeUntracked  ChangeKind = "untracked"
	ChangeConflicted ChangeKind = "conflicted"
)

// Change is one changed file.
type Change struct {
	Path string `json:"path"`
	// From is the path before a rename.
	From    string     `json:"from,omitempty"`
	Kind    ChangeKind `json:"kind"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Binary  bool       `json:"binary,omitempty"`
	// Repository is true for a submodule, or another repository inside this one. It has no diff.
	Repository bool `json:"repository,omitempty"`
	// Uncounted is true when there were too many untracked files to count this one's lines.
	Uncounted bool `json:"uncounted,omitempty"`
}

// Changes is a page of the files that differ from the last commit, or in a worktree from where its branch began.
type Changes struct {
	// Git is false for a folder that is in no repository.
	Git bool `json:"git"`
	// Branch is empty when HEAD is detached.
	Branch string   `json:"branch"`
	Files  []Change `json:"files"`
	// Total, Added and Removed cover every page.
	Total   int `json:"total"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Partial is true when some files were left out of every page.
	Partial bool `json:"partial,omitempty"`
}

// LineKind is the role of a line in a diff.
type LineKind string

// The kinds of line.
const (
	LineHunk    LineKind = "hunk"
	LineContext LineKind = "context"
	LineAdded   LineKind = "added"
	LineRemoved LineKind = "removed"
	// LineNote is a remark, such as a change of mode.
	LineNote LineKind = "note"
)

// DiffLine is one line of a diff. Old and New are its numbers on the sides that have it.
type DiffLine struct {
	Kind LineKind `json:"kind"`
	Old  int      `json:"old,omitempty"`
	New  int      `json:"new,omitempty"`
	Text string   `json:"text"`
	// Clipped is true when Text is only the start of a very long line.
	Clipped bool `json:"clipped,omitempty"`
}

// Diff is a page of one file's diff.
type Diff struct {
	Lines  []DiffLine `json:"lines"`
	Total  int        `json:"total"`
	Binary bool       `json:"binary,omitempty"`
	// Version is sent with a request for another page, so that all pages are of one diff.
	Version string `json:"version"`
}

// EntryKind is what a name in a folder stands for.
type EntryKind string

// The kinds of entry.
const (
	EntryFolder EntryKind = "folder"
	EntryFile   EntryKind = "file"
	EntryLink   EntryKind = "link"
)

// Entry is a name in a folder, or a hit of a search.
type Entry struct {
	Path string    `json:"path"`
	Kind EntryKind `json:"kind"`
}

// Listing is a file, or a page of a folder or of a search in it.
type Listing struct {
	// Path is empty for the root.
	Path string `json:"path"`
	// Kind is never a link: that has been followed.
	Kind    EntryKind `json:"kind"`
	Size    int64     `json:"size"`
	Entries []Entry   `json:"entries"`
	Total   int       `json:"total"`
	// Partial is true when there were too many names to look at them all.
	Partial bool `json:"partial,omitempty"`
	// Office is true for a document that LibreOffice can turn into a PDF.
	Office bool `json:"office,omitempty"`
}

// Worktree is a checkout and a branch that were made for a session.
type Worktree struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	Path string `json:"path"`
	// Repository is the checkout that it was made from, and Base the branch that was checked out there.
	Repository string `json:"repository"`
	Base       string `json:"base"`
	Branch     string `json:"branch"`
	// Session works in it. It is empty for a leftover.
	Session   string    `json:"session,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
}

// Names is the start of a list that may be long.
type Names struct {
	First []string `json:"first"`
	Total int      `json:"total"`
}

// MergeState says what merging a worktree would do.
type MergeState string

// The results of a merge check.
const (
	MergeNothing   MergeState = "nothing"
	MergeClean     MergeState = "clean"
	MergeConflicts MergeState = "conflicts"
	MergeBlocked   MergeState = "blocked"
)

// WorktreeCheck is the work in a worktree, and whether it merges. Uncommitted files count as part of the work.
type WorktreeCheck struct {
	State MergeState `json:"state"`
	// Problem says why the state is blocked.
	Problem     string `json:"problem,omitempty"`
	Conflicts   Names  `json:"conflicts"`
	Uncommitted Names  `json:"uncommitted"`
	// Unmerged has the subjects of commits that are on none of the owner's branches.
	Unmerged Names `json:"unmerged"`
	// Ignored is what git doesn't watch: ignored files, and repositories inside this one.
	Ignored Names `json:"ignored"`
	// Loss names what removing the worktree would destroy. It is empty if that is nothing.
	Loss string `json:"loss,omitempty"`
	// Version changes with the work. Merging and discarding take it, so that they act only on what was shown.
	Version string `json:"version"`
}

// WorktreeMerge asks to merge a worktree into its base.
type WorktreeMerge struct {
	Version string `json:"version"`
	// Message is for the commit of any uncommitted files. The default is the session's name.
	Message string `json:"message,omitempty"`
}

// Merged is the commit that the base branch is now at.
type Merged struct {
	Commit string `json:"commit"`
}
