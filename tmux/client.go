// Package tmux creates, adopts, reads, types into and ends Agent Deck's tmux sessions, and no others.
//
// A session is ours only if its name is "adeck-" plus an id, and its own @agent_deck_uuid option equals that id.
// Only such a session gets a *Session, and tmux itself checks again within each operation.
package tmux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
)

// ErrGone means that the session has ended, or that the one with its name is no longer ours.
var ErrGone = errors.New("the tmux session is gone")

const (
	sharedSocket   = "default"
	commandTimeout = 10 * time.Second
)

// Options say which tmux to use.
type Options struct {
	// Program is a name on the host's PATH, or a path. The default is "tmux".
	Program string
	// Socket is the server's name, as for tmux -L. The default is "agentdeck".
	// "default" shares the owner's server, and then no server-wide option is changed.
	Socket string
}

// Client talks to one tmux server.
type Client struct {
	host    *hosts.Host
	program string
	socket  string

	mu       sync.Mutex
	sessions map[string]*Session // by incarnation
	attached map[*Attachment]bool
	// abandoned are remote clients that were closed here, which the host may not have heard.
	abandoned map[*Attachment]bool
}

var versionNumber = regexp.MustCompile(`(\d+)\.(\d+)`)

// New checks that the host has tmux 3.2 or later. It starts no server.
func New(ctx context.Context, host *hosts.Host, options Options) (*Client, error) {
	program, err := host.LookPath(ctx, cmp.Or(options.Program, "tmux"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// The setting names this computer's tmux only.
	remedy := ", or set AGENT_DECK_TMUX_BIN"
	if host.IsRemote() {
		remedy = " on that host"
	}
	if err != nil {
		return nil, fmt.Errorf("%s was not found; install tmux 3.2 or later%s", cmp.Or(options.Program, "tmux"), remedy)
	}
	version, err := host.Run(ctx, hosts.Command{Argv: []string{program, "-V"}})
	if err != nil {
		return nil, fmt.Errorf("can't run %w; reinstall tmux%s", err, remedy)
	}
	// A build from source may have no number, and is new.
	if match := versionNumber.FindStringSubmatch(string(version)); match != nil {
		major, minor := number(match[1]), number(match[2])
		if major < 3 || major == 3 && minor < 2 {
			return nil, fmt.Errorf("%s is too old; install 3.2 or later%s", strings.TrimSpace(string(version)), remedy)
		}
	}
	return &Client{
		host: host, program: program, socket: cmp.Or(options.Socket, "agentdeck"),
		sessions: map[string]*Session{}, attached: map[*Attachment]bool{}, abandoned: map[*Attachment]bool{},
	}, nil
}

func (c *Client) argv(args ...string) []string {
	// Without -u, a missing locale turns non-ASCII text into underscores.
	argv := []string{c.program, "-u", "-L", c.socket}
	if c.socket != sharedSocket {
		argv = append(argv, "-f", "/dev/null")
	}
	return append(argv, args...)
}

// run sends a script on stdin, which keeps secrets out of ps and has no length limit.
// A failing command skips the rest of its own line only.
func (c *Client) run(ctx context.Context, script string) (string, error) {
	return c.exec(ctx, hosts.Command{Argv: c.argv("source-file", "-"), Stdin: script + "\n"})
}

func (c *Client) exec(ctx context.Context, command hosts.Command) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	out, err := c.host.Run(ctx, command)
	if err != nil && noServer.MatchString(err.Error()) {
		err = ErrGone
	}
	return string(out), err
}

var noServer = regexp.MustCompile(
	`no server running|server exited|lost server|no current target|error connecting to .* \((No such file or directory|Connection refused)\)`)

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
