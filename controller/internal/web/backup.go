package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/store"
)

// Backup is the part of the API that copies the database.
type Backup struct {
	DB *bbolt.DB
}

func (b Backup) routes() []route {
	// The copy holds the TOTP secret, which no browser may read.
	return []route{{method: http.MethodGet, path: "/backup", only: socketListener, handler: b.copy}}
}

func (b Backup) copy(c echo.Context) error {
	file, err := store.Backup(b.DB)
	if err != nil {
		return err
	}
	record(c, audit.BackupMade, "")
	return c.Blob(http.StatusOK, echo.MIMEOctetStream, file)
}
