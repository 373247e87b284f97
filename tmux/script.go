package tmux

import (
	"crypto/rand"
	"fmt"
	"strings"
)

// command writes one command in tmux's own syntax, with every argument quoted.
func command(name string, args ...string) string {
	var line strings.Builder
	line.WriteString(name)
	for _, arg := range args {
		line.WriteString(` "`)
		for _, b := range []byte(arg) {
			if b < ' ' || b > '}' || strings.IndexByte(`"\$`, b) >= 0 {
				fmt.Fprintf(&line, `\%03o`, b)
			} else {
				line.WriteByte(b)
			}
		}
		line.WriteByte('"')
	}
	return line.String()
}

// sequence joins commands so that a failure skips the rest.
func sequence(commands ...string) string { return strings.Join(commands, " ; ") }

// when runs one of two sequences, as a format holds for the target. otherwise may be empty.
func when(target, format, then, otherwise string) string {
	script := command("if-shell", "-F", "-t", target, format) + " { " + then + " }"
	if otherwise != "" {
		script += " { " + otherwise + " }"
	}
	return script
}

// marks separates the parts of an output. It is random, so that no pane or title can forge a part.
type marks string

func newMarks() marks { return marks(rand.Text()[:12]) }

// record is a format that starts a record with these fields.
func (m marks) record(fields ...string) string {
	return string(m) + "R" + strings.Join(fields, string(m)+"F")
}

// field starts one more field, which takes the output of the commands that follow.
func (m marks) field() string { return command("display-message", "-p", string(m)+"F") }

func (m marks) split(output string) (records [][]string) {
	for _, record := range strings.Split(output, string(m)+"R")[1:] {
		fields := strings.Split(record, string(m)+"F")
		for i, field := range fields {
			fields[i] = strings.TrimSuffix(strings.TrimPrefix(field, "\n"), "\n")
		}
		records = append(records, fields)
	}
	return records
}
