package main

type reviewCommands struct{}
