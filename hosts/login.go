package hosts

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// login is what a remote host is like for its owner in a terminal.
type login struct {
	env []string
	// skew is how far the host's clock is ahead of this computer's.
	skew time.Duration
}

// loginScript prints the system's name and the login shell's variables, each after the mark in $1. The shell is
// interactive if it can be, because version managers add to PATH only then, and csh takes -l only by itself.
const loginScript = `AGENT_DECK_MARK=$1
AGENT_DECK_PROBE='BEGIN { m = ENVIRON["AGENT_DECK_MARK"]; for (k in ENVIRON) printf "%s%s=%s", m, k, ENVIRON[k]; printf "%s", m; exit 42 }'
export AGENT_DECK_MARK AGENT_DECK_PROBE
printf '%s%s' "$(uname)" "$1"
exec 2>/dev/null
for flags in '-l -i -c' '-l -c' -c; do
	"${SHELL:-/bin/sh}" $flags 'exec awk "$AGENT_DECK_PROBE"'
	[ $? = 42 ] && exit
done
awk "$AGENT_DECK_PROBE"`

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// passing are variables that describe the probe or its connection, and would be wrong in a session that outlives them.
func passing() []string {
	return []string{
		"AGENT_DECK_MARK", "AGENT_DECK_PROBE", "AWKPATH", "AWKLIBPATH", "_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "TERM",
		"TMUX", "TMUX_PANE", "SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "SHELLOPTS", "BASHOPTS", "IFS",
	}
}

func readLogin(ctx context.Context, s *shell) (login, error) {
	mark := rand.Text()
	answer, err := s.call(ctx, withArguments(loginScript, mark))
	if err != nil {
		return login{}, err
	}
	parts := strings.Split(string(answer.stdout), mark)
	if len(parts) < 4 {
		return login{}, errors.New("the login shell printed no variables")
	}
	// The second part is what the start-up files printed, and the last what the logout files did.
	l := login{env: withUTF8(keepVariables(parts[2:len(parts)-1]), parts[0])}
	asked := time.Now()
	if answer, err = s.call(ctx, "date +%s.%N"); err != nil {
		return login{}, err
	}
	l.skew = measureSkew(strings.TrimSpace(string(answer.stdout)), asked, time.Now())
	return l, nil
}

func keepVariables(pairs []string) []string {
	slices.Sort(pairs)
	return slices.DeleteFunc(pairs, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !variableName.MatchString(name) || slices.Contains(passing(), name)
	})
}

// withUTF8 makes the locale UTF-8, which a login with no terminal often lacks.
func withUTF8(env []string, system string) []string {
	locale := strings.ToUpper(cmp.Or(getenv(env, "LC_ALL"), getenv(env, "LC_CTYPE"), getenv(env, "LANG")))
	if strings.Contains(locale, "UTF-8") || strings.Contains(locale, "UTF8") {
		return env
	}
	env = slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "LC_ALL" || name == "LC_CTYPE" || name == "LANG"
	})
	if system == "Darwin" {
		return append(env, "LANG=en_US.UTF-8")
	}
	return append(env, "LANG=C.UTF-8")
}

// measureSkew compares a reading of the host's clock with the span in which it was taken.
// Clocks that may agree are taken to, since most are kept right more finely than this can measure.
func measureSkew(reading string, asked, answered time.Time) time.Duration {
	whole, fraction, _ := strings.Cut(reading, ".")
	seconds, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return 0
	}
	nanoseconds, err := strconv.ParseInt(fraction, 10, 64)
	earliest := time.Unix(seconds, nanoseconds)
	latest := earliest
	if err != nil {
		// BSD date has no %N.
		latest = earliest.Add(time.Second)
	}
	least, most := earliest.Sub(answered), latest.Sub(asked)
	if least <= 0 && most >= 0 {
		return 0
	}
	return (least + most) / 2
}

// exports gives a shell the login's variables. "command" keeps a read-only one from ending the shell.
func (l login) exports() string {
	var script strings.Builder
	for _, pair := range l.env {
		script.WriteString("command export " + quote(pair) + " 2>/dev/null\n")
	}
	return script.String()
}
