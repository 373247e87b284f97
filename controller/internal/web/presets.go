package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/preset"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Presets is the part of the API that is about saved ways to start a session.
type Presets struct {
	Manager *preset.Manager
}

func (p Presets) routes() []route {
	return []route{
		{method: http.MethodGet, path: "/presets", handler: p.list},
		{method: http.MethodPost, path: "/presets", handler: p.add},
		{method: http.MethodPut, path: "/presets/:id", handler: p.replace},
		{method: http.MethodDelete, path: "/presets/:id", handler: p.delete},
		{method: http.MethodPost, path: "/presets/:id/start", handler: p.start},
	}
}

func (p Presets) list(c echo.Context) error {
	presets, err := p.Manager.List()
	return respond(c, presets, err)
}

func (p Presets) add(c echo.Context) error { return savePreset(c, http.StatusCreated, p.Manager.Add) }

func (p Presets) replace(c echo.Context) error {
	return savePreset(c, http.StatusOK, func(next api.Preset) (api.Preset, error) { return p.Manager.Replace(c.Param("id"), next) })
}

func savePreset(c echo.Context, status int, save func(api.Preset) (api.Preset, error)) error {
	request := api.Preset{Enabled: true}
	if err := bind(c, &request); err != nil {
		return err
	}
	saved, err := save(request)
	if err != nil {
		return err
	}
	record(c, audit.PresetChanged, "")
	return c.JSON(status, saved)
}

func (p Presets) delete(c echo.Context) error {
	if err := p.Manager.Delete(c.Param("id")); err != nil {
		return err
	}
	record(c, audit.PresetChanged, "")
	return c.NoContent(http.StatusNoContent)
}

func (p Presets) start(c echo.Context) error {
	var request api.PresetStart
	if c.Request().ContentLength != 0 {
		if err := bind(c, &request); err != nil {
			return err
		}
	}
	s, err := p.Manager.Start(c.Request().Context(), c.Param("id"), request)
	if err != nil {
		return err
	}
	record(c, audit.SessionCreated, s.ID())
	return c.JSON(http.StatusCreated, s.View())
}
