package main

type roomsCommands struct{}
