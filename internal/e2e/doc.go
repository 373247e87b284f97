// Package e2e tests the real binary, on real tmux, with the real agent CLIs and a scripted model.
package e2e
