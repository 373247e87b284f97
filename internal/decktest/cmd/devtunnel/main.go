// Command devtunnel stands in for Microsoft's CLI in tests. It keeps its state in the folder that it is run from
// by name: see devtunnel.Install.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
)

func main() {
	self, err := exec.LookPath(os.Args[0])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(devtunnel.Main(filepath.Dir(self), os.Args[1:], os.Stdout, os.Stderr))
}
