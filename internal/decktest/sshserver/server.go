// Package sshserver puts a scratch machine behind a real OpenSSH server on loopback, over a link that a test can break.
package sshserver

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/agentdeck/agentdeck/internal/decktest"
)

// Alias is the server's name in the configuration that Server.SSH uses.
const Alias = "devbox"

// Server is a remote machine. Logins get its Home and Env, and neither end reads any of this computer's own ssh files.
type Server struct {
	*decktest.Machine
	*Link
	// Keys is the folder of both ends' keys and configuration.
	Keys string
}

// Start makes a server that is closed when the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	s, err := New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if log, _ := os.ReadFile(filepath.Join(s.Keys, "log")); t.Failed() {
			t.Logf("sshd's log:\n%s", log)
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// New makes a server. Close it when done.
func New() (*Server, error) {
	program, err := findSSHD()
	if err != nil {
		return nil, err
	}
	m, err := decktest.NewMachine()
	if err != nil {
		return nil, err
	}
	s := &Server{Machine: m, Keys: filepath.Join(filepath.Dir(m.Home), "ssh")}
	// One sshd to a connection, as under inetd, leaves no port to race for and no daemon to outlive a test.
	s.Link, err = listen(func() *exec.Cmd {
		return m.Command(program, "-i", "-f", filepath.Join(s.Keys, "sshd_config"), "-E", filepath.Join(s.Keys, "log"))
	})
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	if err := s.configure(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func findSSHD() (string, error) {
	for _, candidate := range []string{"sshd", "/usr/sbin/sshd"} {
		if program, err := exec.LookPath(candidate); err == nil {
			if os.Getuid() == 0 {
				// Run as root, Debian's sshd wants this empty folder, which its service would have made.
				_ = os.Mkdir("/run/sshd", 0o755) //nolint:gosec // the mode that sshd asks for
			}
			return program, nil
		}
	}
	return "", errors.New("sshd was not found; install openssh-server, or run scripts/test")
}

// SSH returns the command that logs in, as an owner would write it in hosts.json.
func (s *Server) SSH() []string {
	return []string{"ssh", "-F", filepath.Join(s.Keys, "ssh_config"), "-tt", Alias}
}

// Close ends the connections and the machine.
func (s *Server) Close() error {
	s.close()
	return s.Machine.Close()
}

// NewKey writes a made-up private key to a file, and returns its line for authorized_keys.
func NewKey(file string) (string, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return "", err
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		return "", err
	}
	key, err := ssh.NewPublicKey(public)
	if err != nil {
		return "", err
	}
	return string(ssh.MarshalAuthorizedKey(key)), os.WriteFile(file, pem.EncodeToMemory(block), 0o600)
}

func (s *Server) configure() error {
	// Only the name is taken from the account: sshd can log in as no other.
	account, err := user.Current()
	if err = errors.Join(err, os.Mkdir(s.Keys, 0o700)); err != nil {
		return err
	}
	hostKey, hostErr := NewKey(filepath.Join(s.Keys, "host_key"))
	clientKey, clientErr := NewKey(filepath.Join(s.Keys, "client_key"))
	// As on a real host, the agents are on the PATH of a login shell only.
	env := maps.Clone(s.Env)
	env["PATH"] = "/usr/bin:/bin"
	delete(env, "LANG")
	delete(env, "TERM")
	var variables []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		variables = append(variables, fmt.Sprintf("%q", name+"="+env[name]))
	}
	err = errors.Join(hostErr, clientErr)
	for name, content := range map[string]string{
		"authorized_keys": clientKey,
		"known_hosts":     Alias + " " + hostKey,
		"sshd_config":     fmt.Sprintf(serverConfig, s.Keys, strings.Join(variables, " ")),
		"ssh_config":      fmt.Sprintf(clientConfig, s.Keys, Alias, s.listener.Addr().(*net.TCPAddr).Port, account.Username),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(s.Keys, name), []byte(content), 0o600))
	}
	return err
}

const serverConfig = `HostKey %[1]s/host_key
AuthorizedKeysFile %[1]s/authorized_keys
AuthenticationMethods publickey
StrictModes no
UsePAM no
PermitUserRC no
PrintMotd no
PrintLastLog no
DisableForwarding yes
LogLevel ERROR
SetEnv %[2]s
`

const clientConfig = `Host %[2]s
HostName 127.0.0.1
HostKeyAlias %[2]s
Port %[3]d
User %[4]s
IdentityFile %[1]s/client_key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %[1]s/known_hosts
GlobalKnownHostsFile /dev/null
StrictHostKeyChecking yes
KexAlgorithms curve25519-sha256
`
