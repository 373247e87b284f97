package hosts

import (
	"errors"
	"fmt"
	"strings"
)

// errNUL refuses the one byte that no shell can hold. A shell would drop it, and so name another file.
var errNUL = errors.New("an argument holds a NUL byte")

// quote returns words as a POSIX shell must read them to get exactly those words. It is the only way that text enters a script.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// withArguments returns a fixed script that has args as $1, $2 and so on.
func withArguments(script string, args ...string) string {
	return "set -- " + quote(args...) + "\n" + script
}

// forLoginShell returns a command by which any login shell hands a script to sh. sshd gives its command to the
// account's own shell, and fish and csh quote by other rules, so all but letters and digits travel as octal.
func forLoginShell(script string) string {
	var encoded strings.Builder
	for _, b := range []byte(script) {
		if 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == ' ' || b == '/' {
			encoded.WriteByte(b)
		} else {
			fmt.Fprintf(&encoded, `\%03o`, b)
		}
	}
	return `exec /bin/sh -c 'eval "$(printf "` + encoded.String() + `")"'`
}
