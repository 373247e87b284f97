package controller

func (d *daemon) addRooms() error { return nil }
