package main

type teamCommands struct{}
