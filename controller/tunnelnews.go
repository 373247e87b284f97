package controller

import "github.com/agentdeck/agentdeck/tunnel"

// tunnelNews tells the owner of each change in remote access once, in the terminal and by push.
type tunnelNews struct {
	// address was shown last.
	address string
	// trouble is the lasting state that was reported last, until the tunnel is up again.
	trouble tunnel.State
	pushed  bool
}

func (n *tunnelNews) tell(d *daemon, status tunnel.Status) {
	switch status.State {
	case tunnel.StateUp:
		n.tellUp(d, status)
	case tunnel.StateDown:
		n.tellTrouble(d, status, "Remote access is down", "Your agents keep running. Run agentdeck status on the computer for the cause.")
	case tunnel.StateLoginRequired:
		n.tellTrouble(d, status, "Remote access needs a sign-in", "Your agents keep running. Run devtunnel user login -g on the computer.")
	case tunnel.StateConnecting, tunnel.StateStopped:
	}
}

func (n *tunnelNews) tellUp(d *daemon, status tunnel.Status) {
	switch isNew := status.URL != n.address; {
	case isNew && status.PreviousURL != "":
		d.notifier.Announce("Agent Deck has a new address", status.URL, "/", "tunnel")
	case n.pushed:
		d.notifier.Announce("Remote access is back", "The deck can be reached again.", "/", "tunnel")
	}
	if status.URL != n.address {
		d.showPublicAddress(status.URL)
	}
	*n = tunnelNews{address: status.URL}
}

// tellTrouble keeps the problem itself off lock screens, since it can name the tunnel's id.
func (n *tunnelNews) tellTrouble(d *daemon, status tunnel.Status, title, body string) {
	if status.State == n.trouble {
		return
	}
	n.trouble = status.State
	if status.URL == "" {
		// It has never worked, so the owner may be using only this computer.
		d.say("The deck works on this computer only. %s %s\nAGENT_DECK_TUNNEL_PROVIDER=off stops it trying.", status.Problem, status.Remedy)
		return
	}
	n.pushed = true
	d.say("%s. %s %s", title, status.Problem, status.Remedy)
	d.notifier.Announce(title, body, "/", "tunnel")
}
