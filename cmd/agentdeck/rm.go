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
	if kept, err := i.daemon().Session(i, session.ID); err == nil && kept.Outage != nil {
		return i.print(map[string]string{"id": session.ID, "pending": string(kept.Outage.Pending)},
			kept.Outage.Error+" "+session.Name+" will be deleted when it is back.")
	}
	return i.print(map[string]string{"id": session.ID}, "Deleted "+session.Name+".")
}
