package web

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/qrcode"
)

// Daemon is the part of the API that is about the tunnel and the service.
type Daemon struct {
	Tunnel      func() api.Tunnel
	RetryTunnel func()
	// Restart begins a shutdown, after which the service starts the daemon again.
	Restart func(context.Context) error
}

func (d Daemon) routes() []route {
	return []route{
		{method: http.MethodGet, path: "/tunnel/qr", handler: d.qrCode},
		{method: http.MethodPost, path: "/tunnel/retry", handler: d.retryTunnel},
		{method: http.MethodPost, path: "/service/restart", handler: d.restart},
	}
}

func (d Daemon) qrCode(c echo.Context) error {
	address := d.Tunnel().URL
	if address == "" {
		return api.Errorf(api.CodeUnavailable, "There is no public address yet.")
	}
	image, err := qrcode.PNG(address)
	return respond(c, api.QRCode{QR: pngURL(image)}, err)
}

func (d Daemon) retryTunnel(c echo.Context) error {
	d.RetryTunnel()
	return c.NoContent(http.StatusNoContent)
}

func (d Daemon) restart(c echo.Context) error {
	if err := d.Restart(c.Request().Context()); err != nil {
		return err
	}
	record(c, audit.ServiceRestarted, "")
	return c.NoContent(http.StatusNoContent)
}
