package main

type screenCommand struct{ sessionArgument }

func (c screenCommand) Run(i *invocation) error {
	screen, err := i.daemon().Screen(i, c.Session)
	if err != nil {
		return err
	}
	return i.print(screen, screen.Text)
}
