package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/store"
)

type backupCommand struct {
	File string `arg:"" help:"The file to make. It will hold your TOTP secret, so only you can read it."`
}

func (c backupCommand) Run(i *invocation) error {
	if err := refuseInsideSession(); err != nil {
		return err
	}
	path, err := config.AbsolutePath(c.File)
	if err != nil {
		return err
	}
	database, err := i.daemon().Backup(i)
	if errors.Is(err, client.ErrNotRunning) {
		database, err = store.BackupClosed(i.dataDir)
	}
	if err != nil {
		return fmt.Errorf("can't read the database: %w", err)
	}
	if err := writeNew(path, database); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; name a new file", path)
	} else if err != nil {
		return err
	}
	return i.print(map[string]any{"file": path, "bytes": len(database)}, "The database was copied to "+path)
}

// writeNew leaves the whole file or none.
func writeNew(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the owner names it
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
