package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestABackupRestoresTheDeck(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.refuses("no such file", "backup", "too-early")
	d.start()
	owner, codes := d.setUpLogin()
	s := d.open("shell")
	d.run("rename", s.id, "before the backup")
	d.run("stop", s.id)
	d.run("backup", "~/while running")
	d.refuses("exists", "backup", "while running")
	if status, _ := owner.fetch(http.MethodGet, "/api/v1/backup", nil); status != http.StatusNotFound {
		t.Errorf("a browser's request for the database gave %d", status)
	}
	d.signal(syscall.SIGKILL)
	d.run("backup", "while stopped")

	for i, name := range []string{"while running", "while stopped"} {
		backup := filepath.Join(d.Home, name)
		info, err := os.Stat(backup)
		d.must(err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		d.must(os.Rename(backup, filepath.Join(d.dataDir, "deck.db")))
		d.start()
		owner.logIn(codes[i])
		if name := s.view().Name; name != "before the backup" {
			t.Errorf("the session is called %q", name)
		}
		d.run("rm", s.id)
		d.signal(syscall.SIGTERM)
	}
}
