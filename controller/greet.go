package controller

import (
	"fmt"

	"github.com/agentdeck/agentdeck/internal/qrcode"
)

func (d *daemon) say(format string, args ...any) { _, _ = fmt.Fprintf(d.Out, format+"\n", args...) }

// greet tells the owner where the deck is, and how to get in for the first time.
func (d *daemon) greet() {
	d.say("Agent Deck is at %s", d.server.URL())
	if d.logins.IsSetUp() {
		return
	}
	next := "run `agentdeck open` in a terminal."
	if d.ShowLink {
		if link, err := d.server.Link(); err == nil {
			next = "open this one-time link (`agentdeck open` prints another):\n\n  " + link + "\n"
		}
	}
	d.say("To set up your login, %s", next)
}

func (d *daemon) showPublicAddress(address string) {
	if d.ShowLink {
		d.say("On your phone, open %s\n\n%s", address, qrcode.Terminal(address))
	}
}
