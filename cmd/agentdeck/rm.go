package main

type rmCommand struct{ sessionArgument }

func (c rmCommand) Run(i *invocation) error {
	session, err := i.daemon().Session(i, c.Session)
	if err == nil {
		err = i.daemon().Delete(i, session.ID)
	}
	if err != nil {
		return err
	}
	return i.print(map[string]string{"id": session.ID}, "Deleted "+session.Name+".")
}
