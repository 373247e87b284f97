package tmux

import (
	"os"

	"golang.org/x/sys/unix"
)

// pollable hands a terminal to the runtime's poller. A blocking read would hold a thread for each viewer,
// and wake another for each echoed key.
func pollable(terminal *os.File) *os.File {
	duplicate, err := unix.FcntlInt(terminal.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return terminal
	}
	defer terminal.Close()
	_ = unix.SetNonblock(duplicate, true) // a blocking one still works
	return os.NewFile(uintptr(duplicate), terminal.Name())
}
