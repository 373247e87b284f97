package sshserver

import (
	"os"
	"testing"

	"github.com/agentdeck/agentdeck/hosts"
)

// Connect starts a server, and returns it as a host whose link is up until the test ends.
func Connect(t testing.TB) *hosts.Host {
	t.Helper()
	here := hosts.Local([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")})
	host, err := here.Remote(hosts.RemoteOptions{ID: Alias, SSH: Start(t).SSH()})
	if err == nil {
		t.Cleanup(host.Disconnect)
		err = host.Connect(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return host
}
