package main

type lsCommand struct{}

func (lsCommand) Run(i *invocation) error {
	sessions, err := i.daemon().Sessions(i)
	if err != nil {
		return err
	}
	return i.print(sessions, describeSessions(sessions))
}
