package main

type openCommand struct{}

// Run only prints the link: handing it to a browser on a command line would show it to every user of the computer.
func (openCommand) Run(i *invocation) error {
	link, err := i.daemon().Link(i)
	if err != nil {
		return err
	}
	return i.print(link, link.URL)
}
