package main

type pairCommand struct{}

func (pairCommand) Run(i *invocation) error {
	link, err := i.daemon().Pairing(i)
	if err != nil {
		return err
	}
	return i.printWithCode(link, "Open this on the phone within 10 minutes, and then log in:\n"+link.URL, link.URL)
}
