package config

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func serviceEnv(t *testing.T, profile string) []string {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".bash_profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{"HOME=" + home, "SHELL=/bin/bash", "PATH=/service/bin:/usr/bin:/bin"}
}

func TestLoginEnvSurvivesWhatProfilesDo(t *testing.T) {
	const exports = "export KEY='two\nlines=한글' PATH=/profile/bin:/bin HOME=/elsewhere\n"
	for name, profile := range map[string]string{
		"noise":                 "printf 'Welcome\\0FAKE=1\\0'; echo oops >&2; trap 'echo bye' EXIT\n" + exports,
		"a question":            "read -r answer\n" + exports,
		"only when interactive": "case $- in *i*) ;; *) return;; esac\n" + exports,
		"fails if interactive":  "case $- in *i*) exit 1;; esac\n" + exports,
	} {
		t.Run(name, func(t *testing.T) {
			given := serviceEnv(t, profile)
			env, err := LoginEnv(t.Context(), given)
			got := byName(env)
			if err != nil || got["KEY"] != "two\nlines=한글" || got["FAKE"] != "" || got["HOME"] != byName(given)["HOME"] ||
				got["PATH"] != "/profile/bin:/bin:/service/bin:/usr/bin" {
				t.Errorf("got %q and %v", env, err)
			}
		})
	}
}

func TestLoginEnvFallsBackWhenTheShellExits(t *testing.T) {
	given := serviceEnv(t, "exit 0\n")
	if env, err := LoginEnv(t.Context(), given); err == nil || !slices.Equal(env, given) {
		t.Errorf("got %q and %v", env, err)
	}
}

func TestLoginEnvFallsBackWhenTheShellHangs(t *testing.T) {
	// The profile waits on a pipe, whose other end stays open until the test is over.
	given := serviceEnv(t, "read -r never <pipe\n")
	pipe := filepath.Join(byName(given)["HOME"], "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
		cancel()
		if err == nil {
			<-t.Context().Done()
			_ = writer.Close()
		}
	}()
	if env, err := LoginEnv(ctx, given); !errors.Is(err, context.Canceled) || !slices.Equal(env, given) {
		t.Errorf("got %q and %v", env, err)
	}
}
