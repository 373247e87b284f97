package session

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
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

// Choices returns the agents that are offered, and the recent pairs whose folders are still there.
func (m *Manager) Choices(ctx context.Context) (api.Choices, error) {
	choices := api.Choices{Recent: []api.Recent{}}
	for _, adapter := range m.options.Adapters {
		info := adapter.Info()
		_, chat := adapter.(agent.Logger)
		choice := api.Agent{ID: info.ID, Name: info.Name, Chat: chat, Picker: info.Picker}
		if _, err := m.findProgram(ctx, info); err != nil {
			if info.Optional {
				continue
			}
			choice.Problem = err.Error()
		}
		choices.Agents = append(choices.Agents, choice)
	}
	var pairs []api.Recent
	err := m.options.DB.View(func(tx *bbolt.Tx) (err error) {
		pairs, _, err = recentTable.Get(tx, recentKey)
		return err
	})
	for _, pair := range pairs {
		if _, err := m.resolveFolder(ctx, pair.Cwd); err == nil {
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

func (m *Manager) findProgram(ctx context.Context, info agent.Info) (string, error) {
	program, err := m.options.Host.LookPath(ctx, info.Program)
	if err != nil {
		return "", api.Errorf(api.CodeUnavailable, "%s (%s) was not found; %s.", info.Name, info.Program, info.Remedy)
	}
	return program, nil
}

// Home returns the home folder as sessions' folders spell it, after symlinks.
func (m *Manager) Home() string {
	home, err := m.options.Host.ResolveFolder(context.Background(), "~")
	if err != nil {
		return m.options.Host.Home()
	}
	return home
}

// Folders lists the folders inside one that is home or below it.
func (m *Manager) Folders(ctx context.Context, dir string) (api.FolderList, error) {
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	dir, err := m.resolveFolder(ctx, dir)
	if err != nil {
		return api.FolderList{}, err
	}
	folders, err := m.options.Host.Folders(ctx, dir, maxFolders+1)
	if err != nil {
		return api.FolderList{}, explainFolder(dir, err)
	}
	list := api.FolderList{Path: dir, Folders: []api.Folder{}, More: len(folders) > maxFolders}
	if parent, err := m.resolveFolder(ctx, path.Dir(dir)); err == nil && parent != dir {
		list.Parent = parent
	}
	for _, folder := range folders[:min(len(folders), maxFolders)] {
		list.Folders = append(list.Folders, api.Folder{Name: folder.Name, Path: path.Join(dir, folder.Name), Git: folder.Git})
	}
	return list, nil
}

func (m *Manager) resolveFolder(ctx context.Context, dir string) (string, error) {
	resolved, err := m.options.Host.ResolveFolder(ctx, dir)
	if err != nil {
		return "", explainFolder(dir, err)
	}
	return resolved, nil
}

func explainFolder(dir string, err error) error {
	problem := "can't be used; choose another folder"
	switch {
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
