package session

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/store"
)

const recentTable store.Table[[]api.Recent] = "recent"

const (
	recentKey      = "pairs"
	maxRecent      = 8
	maxFolders     = 2000
	listingTimeout = 5 * time.Second
)

// Choices returns what is offered, and the recent pairs that still are. It asks no remote host, since one may hang.
func (m *Manager) Choices(ctx context.Context) (api.Choices, error) {
	contents := m.readCatalog()
	choices := api.Choices{Hosts: []api.Host{}, Recent: []api.Recent{}}
	for _, o := range m.machine(api.LocalHost).offers(contents) {
		choice := o.choice()
		if _, err := o.findProgram(ctx); err != nil {
			if o.profile == nil && o.adapter.Info().Optional {
				continue
			}
			choice.Problem = err.Error()
		}
		choices.Agents = append(choices.Agents, choice)
	}
	for _, entry := range contents.Hosts {
		host := api.Host{ID: entry.ID, Name: entry.Name, DefaultCwd: entry.DefaultCwd, Agents: []api.Agent{}}
		for _, o := range m.machine(entry.ID).offers(contents) {
			host.Agents = append(host.Agents, o.choice())
		}
		choices.Hosts = append(choices.Hosts, host)
	}
	var pairs []api.Recent
	err := m.options.DB.View(func(tx *bbolt.Tx) (err error) {
		pairs, _, err = recentTable.Get(tx, recentKey)
		return err
	})
	for _, pair := range pairs {
		o, err := m.findOffer(pair.Host, pair.Agent)
		if err == nil && !o.machine.remote() {
			_, err = o.folder(ctx, pair.Cwd)
		}
		if err == nil {
			choices.Recent = append(choices.Recent, pair)
		}
	}
	return choices, err
}

func (m *Manager) noteRecent(pair api.Recent) {
	if strings.HasPrefix(path.Base(pair.Cwd), config.TrialFolderPrefix) {
		return
	}
	err := m.options.DB.Update(func(tx *bbolt.Tx) error {
		pairs, _, err := recentTable.Get(tx, recentKey)
		if err != nil {
			return err
		}
		pairs = slices.Insert(slices.DeleteFunc(pairs, func(other api.Recent) bool { return other == pair }), 0, pair)
		return recentTable.Put(tx, recentKey, pairs[:min(len(pairs), maxRecent)])
	})
	if err != nil {
		m.options.Log.Error("the recent folders could not be saved", "error", err)
	}
}

// Home returns the home folder as sessions' folders spell it, after symlinks.
func (m *Manager) Home() string {
	home, err := m.options.Host.ResolveFolder(context.Background(), "~")
	if err != nil {
		return m.options.Host.Home()
	}
	return home
}

// Folders lists the folders inside one that is home or below it. On a remote host, its default folder counts too.
func (m *Manager) Folders(ctx context.Context, host, dir string) (api.FolderList, error) {
	mc, err := m.findMachine(host, m.readCatalog())
	if err == nil {
		_, err = mc.reach(ctx)
	}
	if err != nil {
		return api.FolderList{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	if dir, err = mc.resolveFolder(ctx, dir); err != nil {
		return api.FolderList{}, err
	}
	folders, err := mc.host().Folders(ctx, dir, maxFolders+1)
	if err != nil {
		return api.FolderList{}, mc.explain(explainFolder(dir, err))
	}
	list := api.FolderList{Path: dir, Folders: []api.Folder{}, More: len(folders) > maxFolders}
	if parent, err := mc.resolveFolder(ctx, path.Dir(dir)); err == nil && parent != dir {
		list.Parent = parent
	}
	for _, folder := range folders[:min(len(folders), maxFolders)] {
		list.Folders = append(list.Folders, api.Folder{Name: folder.Name, Path: path.Join(dir, folder.Name), Git: folder.Git})
	}
	return list, nil
}

func (mc *machine) resolveFolder(ctx context.Context, dir string) (string, error) {
	w := mc.way.Load()
	dir = cmp.Or(dir, w.entry.DefaultCwd)
	resolved, err := w.host.ResolveFolder(ctx, dir)
	if err != nil {
		return "", mc.explain(explainFolder(dir, err))
	}
	return resolved, nil
}

func explainFolder(dir string, err error) error {
	problem := "can't be used; choose another folder"
	switch {
	case unreachable(err):
		return err
	case errors.Is(err, fs.ErrNotExist):
		problem = "doesn't exist; make it first, or choose another folder"
	case errors.Is(err, hosts.ErrNotFolder):
		problem = "is a file; choose a folder"
	case errors.Is(err, hosts.ErrOutsideHome):
		problem = "leads outside your home folder; choose one inside it"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, context.DeadlineExceeded):
		problem = "can't be read; check its permissions, and on macOS allow access under Privacy & Security"
	}
	return api.Errorf(api.CodeBadRequest, "%q %s.", clip(dir, 300), problem)
}
