package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/store"
	"github.com/agentdeck/agentdeck/launchd"
)

func (e *examination) checkPermissions(context.Context) (findings []Finding) {
	dir := e.settings.DataDir
	for _, path := range []string{dir, filepath.Join(dir, store.FileName), config.SocketPath(dir), filepath.Join(dir, "audit.log"), filepath.Join(dir, "service.log")} {
		info, err := os.Stat(path)
		var detail, remedy string
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			detail, remedy = err.Error()+".", "Set AGENT_DECK_DATA_DIR to a folder of your own."
		case !isOurs(info):
			detail, remedy = path+" belongs to another user.", "Take it back with chown, and run agentdeck without sudo."
		case info.Mode().Perm()&0o077 != 0:
			detail, remedy = path+" is open to other users.", fmt.Sprintf("Run `chmod go-rwx %q`.", path)
		default:
			continue
		}
		findings = append(findings, found("permissions", Failed, detail, remedy)...)
	}
	if findings == nil {
		return passed("permissions", "Nothing of the deck's in %s is open to other users.", dir)
	}
	return findings
}

func isOurs(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}

func (e *examination) checkService(ctx context.Context) []Finding {
	service, err := launchd.New(launchd.Options{})
	if err != nil {
		return found("service", Warning, err.Error()+".", "Run `agentdeck` in a terminal instead.")
	}
	if !service.Installed() {
		return found("service", Warning, "It isn't installed, so the daemon won't start by itself after a reboot.", "Run `agentdeck service install`.")
	}
	status, err := service.Status(ctx)
	log := filepath.Join(e.settings.DataDir, "service.log")
	switch {
	case err != nil:
		return explained("service", Failed, err.Error())
	case e.status != nil && e.status.PID == status.PID:
		return passed("service", "It runs this daemon.")
	case e.status != nil:
		return found("service", Warning, "It is installed, but this daemon was started another way.", "Stop the daemon, and run `agentdeck service start`.")
	case status.Running:
		return found("service", Failed, "It is running, but not answering on this data folder.", "See "+log+", or set AGENT_DECK_DATA_DIR as it is in "+status.File+".")
	case status.LastExit != 0:
		return found("service", Failed, fmt.Sprintf("Its daemon exited with status %d.", status.LastExit), "See "+log+", and then run `agentdeck service start`.")
	}
	return found("service", Warning, "It is stopped.", "Run `agentdeck service start`.")
}
