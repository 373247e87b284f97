package claude

import (
	"path"

	"github.com/agentdeck/agentdeck/hosts"
)

// LogFolders implements agent.Keeper.
func (Adapter) LogFolders(host *hosts.Host) []string {
	return []string{path.Join(configDir(host), "projects"), path.Join(configDir(host), "sessions")}
}
