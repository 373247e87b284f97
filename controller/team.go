package controller

func (d *daemon) addTeam() error { return nil }
