package store

import (
	"bytes"
	"path/filepath"

	"go.etcd.io/bbolt"
)

// Backup returns the database's file as of one instant. It is in memory, because a transaction that waited for
// a slow reader would hold up any write that grows the file.
func Backup(db *bbolt.DB) ([]byte, error) {
	var file bytes.Buffer
	err := db.View(func(tx *bbolt.Tx) error {
		_, err := tx.WriteTo(&file)
		return err
	})
	return file.Bytes(), err
}

// BackupClosed is Backup for the database in dir that nobody has open. It changes nothing, not even the format.
func BackupClosed(dir string) ([]byte, error) {
	path := filepath.Join(dir, FileName)
	if _, err := check(path); err != nil {
		return nil, err
	}
	db, err := openFile(path, true)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return Backup(db)
}
