package decktest

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

const (
	isolationVariable = "DECKTEST_NETWORK"
	isolationNew      = "new"
	isolationSettled  = "settled"
	// noLoopback is how the copy says that it was given a namespace but may not configure it.
	noLoopback = 113
)

// Isolate runs this program again in a network namespace that has only loopback, and exits with its status.
// It returns in that copy, and at once where the system allows no namespace.
func Isolate() {
	switch os.Getenv(isolationVariable) {
	case isolationSettled:
		return
	case isolationNew:
		if raiseLoopback() != nil {
			os.Exit(noLoopback)
		}
	default:
		if status := runIsolatedCopy(); status != noLoopback {
			os.Exit(status)
		}
		fmt.Fprintln(os.Stderr, "This system allows no network namespace, so the agent CLIs are not cut off from the network.")
	}
	_ = os.Setenv(isolationVariable, isolationSettled)
}

func runIsolatedCopy() int {
	self, err := os.Executable()
	if err != nil {
		return noLoopback
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Env = append(os.Environ(), isolationVariable+"="+isolationNew)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	inOwnNetwork(cmd)
	if cmd.Start() != nil {
		return noLoopback
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received)
		}
	}()
	_ = cmd.Wait()
	signal.Stop(signals)
	close(signals)
	return cmd.ProcessState.ExitCode()
}
