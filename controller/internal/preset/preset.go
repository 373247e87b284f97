// Package preset keeps the owner's saved ways to start a session.
package preset

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

// table is keyed by ids that sort by time, so presets keep the order in which they were made.
const table store.Table[record] = "presets"

const maxCwdBytes = 4096

type record struct {
	api.Preset
	// Session is the one that it last started.
	Session string `json:"session,omitempty"`
}

// Manager stores presets and starts them.
type Manager struct {
	DB       *bbolt.DB
	Sessions *session.Manager
	Bus      *events.Bus
	Log      *slog.Logger

	// failures has, by id, why a preset didn't start with the daemon.
	failures sync.Map
}

var errNotFound = api.Errorf(api.CodeNotFound, "There is no such preset.")

func (m *Manager) announce() { m.Bus.Publish(events.Resource("/presets")) }

func (m *Manager) update(change func(*bbolt.Tx) error) error {
	defer m.announce()
	return m.DB.Update(change)
}

func (m *Manager) all() (records []record, err error) {
	err = m.DB.View(func(tx *bbolt.Tx) error {
		return table.Each(tx, "", func(_ string, r record) error {
			records = append(records, r)
			return nil
		})
	})
	return records, err
}

// List returns the presets, oldest first.
func (m *Manager) List() ([]api.Preset, error) {
	records, err := m.all()
	presets := []api.Preset{}
	for _, r := range records {
		if failure, ok := m.failures.Load(r.ID); ok {
			r.Problem = "It didn't start with the daemon. " + failure.(string)
		}
		if err := m.Sessions.CheckOffered(r.Host, r.Agent); err != nil {
			r.Problem = err.Error()
		}
		presets = append(presets, r.Preset)
	}
	return presets, err
}

func (m *Manager) check(p api.Preset) (api.Preset, error) {
	p.Name, p.Host, p.Color, p.Problem = strings.TrimSpace(p.Name), cmp.Or(p.Host, api.LocalHost), cmp.Or(p.Color, api.ColorGray), ""
	switch {
	case p.Name == "" || utf8.RuneCountInString(p.Name) > api.MaxNameRunes || strings.ContainsFunc(p.Name, unicode.IsControl):
		return p, api.Errorf(api.CodeBadRequest, "A preset needs a name of one line, with at most %d characters.", api.MaxNameRunes)
	case !slices.Contains([]api.Color{api.ColorGray, api.ColorBlue, api.ColorTeal, api.ColorGreen, api.ColorPurple, api.ColorPink}, p.Color):
		return p, api.Errorf(api.CodeBadRequest, "The color must be gray, blue, teal, green, purple or pink.")
	case len(p.Cwd) > maxCwdBytes:
		return p, api.Errorf(api.CodeBadRequest, "That folder's path is too long.")
	}
	return p, m.Sessions.CheckOffered(p.Host, p.Agent)
}

// Add stores a new preset.
func (m *Manager) Add(p api.Preset) (api.Preset, error) {
	p, err := m.check(p)
	if err != nil {
		return p, err
	}
	p.ID = uuid.Must(uuid.NewV7()).String()
	return p, m.update(func(tx *bbolt.Tx) error {
		count := 0
		if err := table.Each(tx, "", func(string, record) error { count++; return nil }); err != nil {
			return err
		}
		if count >= api.MaxPresets {
			return api.Errorf(api.CodeTooLarge, "There are %d presets already; delete one first.", api.MaxPresets)
		}
		return table.Put(tx, p.ID, record{Preset: p})
	})
}

// Replace changes a preset.
func (m *Manager) Replace(id string, p api.Preset) (api.Preset, error) {
	p, err := m.check(p)
	if err != nil {
		return p, err
	}
	p.ID = id
	m.failures.Delete(id)
	return p, m.amend(id, func(r *record) { r.Preset = p })
}

func (m *Manager) amend(id string, change func(*record)) error {
	return m.update(func(tx *bbolt.Tx) error {
		r, found, err := table.Get(tx, id)
		if !found {
			return cmp.Or(err, errNotFound)
		}
		change(&r)
		return errors.Join(err, table.Put(tx, id, r))
	})
}

// Delete forgets a preset. Its sessions go on.
func (m *Manager) Delete(id string) error {
	m.failures.Delete(id)
	return m.update(func(tx *bbolt.Tx) error { return table.Delete(tx, id) })
}

func (m *Manager) enabled(id string) (r record, err error) {
	var found bool
	err = m.DB.View(func(tx *bbolt.Tx) error {
		r, found, err = table.Get(tx, id)
		return err
	})
	switch {
	case err != nil || !found:
		return r, cmp.Or(err, errNotFound)
	case !r.Enabled:
		return r, api.Errorf(api.CodeConflict, "That preset is switched off.")
	}
	return r, nil
}

// Start starts a session from a preset, with a first message if there is one.
func (m *Manager) Start(ctx context.Context, id string, request api.PresetStart) (*session.Session, error) {
	r, err := m.enabled(id)
	if err != nil {
		return nil, err
	}
	s, err := m.Sessions.Once(request.ID, "", func() (*session.Session, error) {
		return m.Sessions.Create(ctx, api.NewSession{ID: request.ID, Agent: r.Agent, Host: r.Host, Cwd: r.Cwd, Name: r.Name, Prompt: request.Prompt}, "")
	})
	if err != nil {
		return nil, err
	}
	m.failures.Delete(id)
	if err := m.amend(id, func(r *record) { r.Session = s.ID() }); err != nil && !errors.Is(err, errNotFound) {
		m.Log.Error("a preset's session could not be noted", "error", err)
	}
	return s, nil
}
