package config

// RoomSettings are those of rooms.
type RoomSettings struct{}
