package hosts

import "strings"

// UnreachableError means that a remote host's link is down. What was asked of the host may or may not have happened.
type UnreachableError struct {
	// Reason is in fixed words, so it holds no address, account or file name.
	Reason string
	// Detail is what ssh itself said.
	Detail string
	// Refused is true when trying again is unlikely to help until the owner changes something.
	Refused bool
}

func (e *UnreachableError) Error() string { return e.Reason }

var (
	errNotConnected = &UnreachableError{Reason: "it is not connected yet"}
	errSlow         = &UnreachableError{Reason: "it did not answer in time"}
	errSilent       = &UnreachableError{Reason: "it stopped answering"}
)

// explainSSH classifies ssh's last words. Its exit status is 255 for all of them.
func explainSSH(stderr string) *UnreachableError {
	for _, known := range []struct {
		words, reason string
		refused       bool
	}{
		{"IDENTIFICATION HAS CHANGED", "its host key has changed; check why, then connect once with ssh in a terminal", true},
		{"Host key verification failed", "its host key isn't known; connect once with ssh in a terminal", true},
		{"Permission denied (", "it refused the login; ssh must get in with a key, and without asking anything", true},
		{"Too many authentication failures", "it refused the login after too many keys; set IdentitiesOnly for it", true},
		{"Bad configuration option", "ssh's configuration has a mistake; run ssh in a terminal to see it", true},
		{"Can't open user config file", "ssh can't open its configuration file", true},
		{"Could not resolve hostname", "its name could not be resolved", false},
		{"Connection refused", "the connection was refused", false},
		{"No route to host", "there is no route to it; on macOS, also check Local Network under Privacy & Security", false},
		{"Network is unreachable", "the network is unreachable", false},
		{"timed out", "the connection timed out", false},
		{"not responding", errSilent.Reason, false},
	} {
		if strings.Contains(stderr, known.words) {
			return &UnreachableError{Reason: known.reason, Detail: stderr, Refused: known.refused}
		}
	}
	return &UnreachableError{Reason: "the connection was closed", Detail: stderr}
}
