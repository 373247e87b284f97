package controller

func (d *daemon) addReview() error { return nil }
