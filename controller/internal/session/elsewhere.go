package session

import (
	"context"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Connected returns a host whose link is up, and keeps it up for a while.
func (m *Manager) Connected(ctx context.Context, host string) (*hosts.Host, error) {
	mc := m.machine(host)
	_, err := mc.reach(ctx)
	return mc.host(), err
}

// CreateElsewhere is Create in the folder that relocate makes from the one asked for. A request that can be seen to be
// wrong is refused before that.
func (m *Manager) CreateElsewhere(ctx context.Context, request api.NewSession, from string, relocate func(host *hosts.Host, cwd string) (string, error)) (*Session, error) {
	o, err := m.findOffer(request.Host, request.Agent)
	if err != nil {
		return nil, err
	}
	if _, err := m.admit(o, request, from); err != nil {
		return nil, err
	}
	host, err := m.Connected(ctx, o.machine.id)
	if err != nil {
		return nil, err
	}
	asked, err := o.folder(ctx, request.Cwd)
	if err != nil {
		return nil, err
	}
	if _, err := o.findProgram(ctx); err != nil {
		return nil, err
	}
	if request.Cwd, err = relocate(host, asked); err != nil {
		return nil, o.machine.explain(err)
	}
	s, err := m.Create(context.WithoutCancel(ctx), request, from)
	if err == nil {
		// "Start again" must not put a second agent into this one's folder.
		m.forgetRecent(s.View().Cwd)
		m.noteRecent(api.Recent{Agent: o.id, Host: o.machine.id, Cwd: asked})
	}
	return s, err
}

func (m *Manager) forgetRecent(cwd string) {
	err := m.options.DB.Update(func(tx *bbolt.Tx) error {
		pairs, _, err := recentTable.Get(tx, recentKey)
		if err != nil {
			return err
		}
		return recentTable.Put(tx, recentKey, slices.DeleteFunc(pairs, func(pair api.Recent) bool { return pair.Cwd == cwd }))
	})
	if err != nil {
		m.options.Log.Error("the recent folders could not be saved", "error", err)
	}
}
