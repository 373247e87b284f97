package hosts

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	sshFlagsWithValue = "BbcDEeFIiJLlmoPpRSw"
	sshFlags          = "46AaCgKkqvXxYy"
	// sshTerminalFlags are dropped, since each use of ssh says for itself whether it needs a terminal.
	sshTerminalFlags = "tT"
)

// sshCommand is the owner's way of reaching a host, taken apart so that options can be added.
type sshCommand struct {
	program     string
	options     []string
	destination string
	// ownSharing is true when the owner names a shared connection, as a host with a second factor needs.
	ownSharing bool
}

// parseSSH's errors repeat no word of argv, since they are shown in the browser.
func parseSSH(argv []string) (c sshCommand, err error) {
	if len(argv) == 0 || argv[0] == "" {
		return c, errors.New(`it must start with the ssh program, as in ["ssh", "devbox"]`)
	}
	c.program = argv[0]
	for rest := argv[1:]; len(rest) > 0; {
		word := rest[0]
		rest = rest[1:]
		switch {
		case word == "--":
		case len(word) > 1 && word[0] == '-':
			if rest, err = c.takeOptions(word[1:], rest); err != nil {
				return c, err
			}
		case c.destination != "":
			return c, errors.New("it must name one destination and no remote command")
		case word == "" || word == "-" || strings.ContainsAny(word, " \t\r\n"):
			return c, errors.New("its destination must be one word, and each option a string of its own")
		default:
			c.destination = word
		}
	}
	if c.destination == "" {
		return c, errors.New(`it names no destination; write each word by itself, as in ["ssh", "devbox"]`)
	}
	return c, nil
}

// takeOptions reads one cluster of letters, such as "ttp22", and returns the words that are left.
func (c *sshCommand) takeOptions(letters string, rest []string) ([]string, error) {
	for i, letter := range letters {
		flag := "-" + string(letter)
		switch {
		case strings.ContainsRune(sshTerminalFlags, letter):
		case strings.ContainsRune(sshFlags, letter):
			c.options = append(c.options, flag)
		case !strings.ContainsRune(sshFlagsWithValue, letter):
			return nil, fmt.Errorf("ssh's option %q can't be used to run a session", flag)
		default:
			value := letters[i+1:]
			if value == "" {
				if len(rest) == 0 {
					return nil, fmt.Errorf("ssh's option %q needs a value", flag)
				}
				value, rest = rest[0], rest[1:]
			}
			c.options = append(c.options, flag, value)
			c.ownSharing = c.ownSharing || letter == 'S' || letter == 'o' && strings.HasPrefix(strings.ToLower(value), "controlpath")
			return rest, nil
		}
	}
	return rest, nil
}

// sharing says how one ssh process relates to the shared connection.
type sharing struct {
	// path is the connection's socket. Without one, the process makes a connection of its own.
	path   string
	master bool
}

// argv returns the command that runs a script on the host. For -o the first value wins, so the options that
// must hold come before the owner's, and the defaults after.
func (c sshCommand) argv(share sharing, terminal bool, script string) []string {
	required := []string{"BatchMode=yes", "EscapeChar=none", "RemoteCommand=none", "ClearAllForwardings=yes", "ControlPersist=no", "ControlMaster=no"}
	if share.master && !c.ownSharing {
		required[len(required)-1] = "ControlMaster=yes"
	}
	last := []string{"-T"}
	if terminal {
		last = []string{"-tt"}
	}
	switch {
	case c.ownSharing:
	case share.path == "":
		last = append(last, "-S", "none")
	default:
		last = append(last, "-S", strings.ReplaceAll(share.path, "%", "%%"))
	}
	return slices.Concat([]string{c.program}, asOptions(required...), c.options,
		asOptions("ServerAliveInterval=15", "ServerAliveCountMax=3", "ConnectTimeout=10"),
		last, []string{"--", c.destination, forLoginShell(script)})
}

func asOptions(settings ...string) (args []string) {
	for _, setting := range settings {
		args = append(args, "-o", setting)
	}
	return args
}
