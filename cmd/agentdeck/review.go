package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

type reviewCommands struct {
	Worktree struct {
		Ls      worktreeLsCommand      `cmd:"" default:"1" help:"List the worktrees, with those whose sessions are gone."`
		Check   worktreeCheckCommand   `cmd:"" help:"Show a worktree's work and its conflicts. Nothing is changed."`
		Merge   worktreeMergeCommand   `cmd:"" help:"Commit what is uncommitted, and merge it all into the branch that it came from."`
		Resolve worktreeResolveCommand `cmd:"" help:"Ask the worktree's agent to resolve its conflicts."`
		Rm      worktreeRmCommand      `cmd:"" help:"Remove a worktree and its branch, unless that would lose anything."`
	} `cmd:"" group:"Worktrees:" help:"Check, merge and remove the worktrees made by new --worktree."`
}

type worktreeArgument struct {
	Worktree string `arg:"" help:"A worktree's id or branch, or its session."`
}

func (a worktreeArgument) path(rest string) string {
	return "/worktrees/" + url.PathEscape(a.Worktree) + rest
}

func (a worktreeArgument) check(i *invocation) (api.WorktreeCheck, error) {
	return client.Call[api.WorktreeCheck](i, i.daemon(), http.MethodGet, a.path("/check"), nil)
}

type worktreeLsCommand struct{}

func (worktreeLsCommand) Run(i *invocation) error {
	worktrees, err := client.Call[[]api.Worktree](i, i.daemon(), http.MethodGet, "/worktrees", nil)
	if err != nil {
		return err
	}
	if len(worktrees) == 0 {
		return i.print(worktrees, "No worktrees. Start a session in one with: agentdeck new claude --worktree")
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tBRANCH\tBASE\tSESSION\tFOLDER")
	for _, w := range worktrees {
		if w.Host != api.LocalHost {
			w.Path = w.Host + ":" + w.Path
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%.8s\t%s\n", w.ID, w.Branch, w.Base, cmp.Or(w.Session, "none"), w.Path)
	}
	_ = table.Flush() // it writes to memory
	return i.print(worktrees, text.String())
}

type worktreeCheckCommand struct{ worktreeArgument }

func (c worktreeCheckCommand) Run(i *invocation) error {
	check, err := c.check(i)
	if err != nil {
		return err
	}
	text := map[api.MergeState]string{
		api.MergeNothing: "There is nothing to merge.", api.MergeClean: "It merges cleanly.",
		api.MergeConflicts: "It doesn't merge cleanly.", api.MergeBlocked: check.Problem,
	}[check.State]
	return i.print(check, text+describeNames("Conflicts", check.Conflicts)+describeNames("Uncommitted", check.Uncommitted)+
		describeNames("Unmerged commits", check.Unmerged)+describeNames("Ignored by git", check.Ignored))
}

func describeNames(heading string, names api.Names) string {
	if names.Total == 0 {
		return ""
	}
	text := "\n" + heading + ":\n  " + strings.Join(names.First, "\n  ")
	if more := names.Total - len(names.First); more > 0 {
		text += fmt.Sprintf("\n  and %d more", more)
	}
	return text
}

type worktreeMergeCommand struct {
	worktreeArgument
	Message string `short:"m" placeholder:"TEXT" help:"For the commit of any uncommitted files. The default is the session's name."`
}

func (c worktreeMergeCommand) Run(i *invocation) error {
	check, err := c.check(i)
	if err != nil {
		return err
	}
	merged, err := client.Call[api.Merged](i, i.daemon(), http.MethodPost, c.path("/merge"), api.WorktreeMerge{Version: check.Version, Message: c.Message})
	if err != nil {
		return err
	}
	return i.print(merged, fmt.Sprintf("Merged as %.10s.", merged.Commit))
}

type worktreeResolveCommand struct{ worktreeArgument }

func (c worktreeResolveCommand) Run(i *invocation) error {
	delivery, err := client.Call[api.Delivery](i, i.daemon(), http.MethodPost, c.path("/resolve"), nil)
	if err != nil {
		return err
	}
	return i.print(delivery, "The agent has been asked.")
}

type worktreeRmCommand struct {
	worktreeArgument
	Discard string `placeholder:"VERSION" help:"Lose the work that a refusal named. The refusal gives the version."`
}

func (c worktreeRmCommand) Run(i *invocation) error {
	check, err := c.check(i)
	if err != nil {
		return err
	}
	if check.Loss != "" && c.Discard != check.Version {
		return fmt.Errorf("removing it would lose %s; to do that, add --discard %s", check.Loss, check.Version)
	}
	if _, err := client.Call[struct{}](i, i.daemon(), http.MethodDelete, c.path("?discard="+url.QueryEscape(c.Discard)), nil); err != nil {
		return err
	}
	return i.print(map[string]bool{"removed": true}, "Removed the worktree.")
}
