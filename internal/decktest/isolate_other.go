//go:build !linux

package decktest

import (
	"errors"
	"os/exec"
)

func inOwnNetwork(cmd *exec.Cmd) { cmd.Err = errors.ErrUnsupported }

func raiseLoopback() error { return errors.ErrUnsupported }
