package main

type stopCommand struct{ sessionArgument }

func (c stopCommand) Run(i *invocation) error { return i.printSession(i.daemon().Stop(i, c.Session)) }
