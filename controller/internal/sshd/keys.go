package sshd

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	gossh "golang.org/x/crypto/ssh"
)

const (
	authorizedFile = "authorized_keys"
	hostKeyFile    = "ssh_host_key"
)

// admits reads the file each time, so that a change needs no restart. A file that can't be read admits nobody.
func (d *Door) admits(offered gossh.PublicKey) bool {
	rest, _ := os.ReadFile(filepath.Join(d.DataDir, authorizedFile))
	for len(rest) > 0 {
		key, _, options, after, err := gossh.ParseAuthorizedKey(rest)
		if err != nil {
			break
		}
		if rest = after; !bytes.Equal(key.Marshal(), offered.Marshal()) {
			continue
		}
		// An option such as command= limits a key in a way that the door can't keep.
		if len(options) == 0 {
			return true
		}
		d.Log.Warn("a key was refused at the SSH door, because its line in authorized_keys has options")
	}
	return false
}

// loadHostKey makes the key at first use, and keeps it so that clients can recognise the door.
func loadHostKey(dataDir string) (gossh.Signer, error) {
	path := filepath.Join(dataDir, hostKeyFile)
	text, err := os.ReadFile(path) //nolint:gosec // a fixed name in the data folder
	if errors.Is(err, fs.ErrNotExist) {
		if text, err = newHostKey(); err == nil {
			err = os.WriteFile(path, text, 0o600)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the SSH door's host key: %w", err)
	}
	signer, err := gossh.ParsePrivateKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it to get a new one: %w", path, err)
	}
	return signer, nil
}

func newHostKey() ([]byte, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := gossh.MarshalPrivateKey(private, "")
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(block), nil
}
