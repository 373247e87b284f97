package launchd

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	darwin = "darwin"
	linux  = "linux"
)

// Options describe the service. Only Install and Definition use Executable, LogFile and Env.
type Options struct {
	// OS is "darwin" or "linux", and by default this system. A Service for the other one can only be printed.
	OS string
	// Executable is the absolute path that is run with the argument "serve". The default is this program.
	Executable string
	// LogFile is the absolute path that takes the daemon's output. The default is ~/.agent-deck/service.log.
	LogFile string
	// Env is the daemon's settings, which are written to a file that only the user can read.
	// PATH and LANG default to this process's, and are completed so that they work.
	Env map[string]string
	// Home is the user's home folder, and by default $HOME. Setting it also overrides $XDG_CONFIG_HOME.
	Home string
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	utf8Locale   = regexp.MustCompile(`(?i)^\w+\.utf-?8$`)
)

// job is Options with the defaults filled in.
type job struct {
	os, executable, logFile, home string
	// configDir is where systemd looks for the user's units.
	configDir string
	env       map[string]string
}

func (o Options) resolve() (j job, err error) {
	j = job{os: cmp.Or(o.OS, runtime.GOOS), executable: o.Executable, home: o.Home, env: map[string]string{}}
	if j.os != darwin && j.os != linux {
		return j, fmt.Errorf("there is no service for %q; use darwin or linux", j.os)
	}
	if j.home == "" {
		if j.home, err = os.UserHomeDir(); err != nil {
			return j, err
		}
		j.configDir = os.Getenv("XDG_CONFIG_HOME")
	}
	if !filepath.IsAbs(j.configDir) {
		j.configDir = filepath.Join(j.home, ".config")
	}
	if j.executable == "" {
		if j.executable, err = os.Executable(); err != nil {
			return j, err
		}
	}
	j.logFile = cmp.Or(o.LogFile, filepath.Join(j.home, ".agent-deck", "service.log"))
	maps.Copy(j.env, o.Env)
	j.env["PATH"] = j.completePath(cmp.Or(j.env["PATH"], os.Getenv("PATH")))
	j.env["LANG"] = j.completeLocale(cmp.Or(j.env["LANG"], os.Getenv("LANG")))
	j.env[MarkerVariable] = "1"
	return j, j.validate()
}

func (j job) validate() error {
	for _, path := range []string{j.home, j.executable, j.logFile} {
		// systemd would trim a final space, and read a final backslash as a continued line.
		if !filepath.IsAbs(path) || !isPlainText(path) || strings.TrimRight(path, ` \`) != path {
			return fmt.Errorf("a service needs an absolute path in plain text, not %q", path)
		}
	}
	for name, value := range j.env {
		if !variableName.MatchString(name) || !isPlainText(value) {
			return fmt.Errorf("the variable %q has a name or a value that a service can't hold", name)
		}
	}
	return nil
}

// completePath adds the folders that installers use. It drops relative ones, which would mean something else.
func (j job) completePath(path string) string {
	usual := []string{filepath.Join(j.home, ".local", "bin"), filepath.Join(j.home, "bin")}
	if j.os == darwin {
		usual = append(usual, "/opt/homebrew/bin")
	}
	var folders []string
	for _, folder := range slices.Concat(filepath.SplitList(path), usual, []string{"/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"}) {
		if filepath.IsAbs(folder) && !strings.Contains(folder, ":") && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, ":")
}

// completeLocale makes sure of UTF-8, without which tmux turns other scripts into underscores.
func (j job) completeLocale(locale string) string {
	usable := utf8Locale.MatchString(locale)
	switch {
	case j.os == darwin && (!usable || strings.HasPrefix(locale, "C.")):
		return "en_US.UTF-8"
	case !usable:
		return "C.UTF-8"
	}
	return locale
}

func isPlainText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}
