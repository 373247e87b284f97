package main

type interruptCommand struct{ sessionArgument }

func (c interruptCommand) Run(i *invocation) error {
	if err := i.daemon().Interrupt(i, c.Session); err != nil {
		return err
	}
	return i.printSession(i.daemon().Session(i, c.Session))
}
