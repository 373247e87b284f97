package main

import (
	"fmt"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/agentdeck/agentdeck/internal/tools/released"
)

func namesOf(command *kong.Node, path string) []string {
	names := []string{path}
	for i, argument := range command.Positional {
		names = append(names, fmt.Sprint(path, " argument ", i+1, " ", argument.Name))
	}
	for _, flag := range command.Flags {
		names = append(append(names, path+" --"+flag.Name), flag.Envs...)
	}
	for _, child := range command.Children {
		names = append(names, namesOf(child, path+" "+child.Name)...)
	}
	return names
}

func TestReleasedCommands(t *testing.T) {
	parser, err := newParser(&commandLine{})
	if err != nil {
		t.Fatal(err)
	}
	released.Check(t, "commands", namesOf(parser.Model.Node, "agentdeck"))
}
