package files

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

func localHost(t testing.TB) *hosts.Host {
	return hosts.Local([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")})
}

// furnish makes a root, with a secret beside it, and runs a script in it.
func furnish(t testing.TB, host *hosts.Host, script string) Root {
	t.Helper()
	home, err := host.ResolveFolder(t.Context(), "~")
	if err != nil {
		t.Fatal(err)
	}
	root := Root{Host: host, Path: filepath.Join(home, "it's [the] $(root)")}
	cmd := exec.Command("/bin/sh", "-ec", `mkdir "$1" "$1-too" outside; echo secret | tee outside/f "$1-too/f"; cd "$1"; `+script, "sh", root.Path)
	cmd.Dir = home
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return root
}

// hereAndThere runs a test on this computer, and on a host behind a real SSH server.
func hereAndThere(t *testing.T, script string, test func(*testing.T, Root)) {
	t.Parallel()
	t.Run("local", func(t *testing.T) { test(t, furnish(t, localHost(t), script)) })
	t.Run("remote", func(t *testing.T) { test(t, furnish(t, sshserver.Connect(t), script)) })
}

func read(t *testing.T, root Root, name string, limit int64) (string, error) {
	content, err := root.Open(t.Context(), name, limit)
	if err != nil {
		return "", err
	}
	defer content.Close()
	text, err := io.ReadAll(content)
	return string(text), err
}

func wantRefusal(t *testing.T, name string, err error, words string) {
	t.Helper()
	if !errors.As(err, new(*api.Error)) || !strings.Contains(err.Error(), words) {
		t.Errorf("%q gave %v, want a refusal with %q", name, err, words)
	}
}

func TestFoldersAreListedAndSearched(t *testing.T) {
	// The Korean name is decomposed, as macOS saves it.
	const script = "mkdir -p src/deep node_modules .git empty; touch b A .hidden ./-n 'two\nlines' src/deep/Plan.md node_modules/plan.js .git/plan " +
		"src/\u1112\u1161\u11ab.txt; echo hello >src/file; ln -s src/deep near; ln -s ../outside far"
	hereAndThere(t, script, func(t *testing.T, root Root) {
		for _, c := range []struct{ name, query, want string }{
			{"", "", "folder .git,folder empty,folder node_modules,folder src,file -n,file .hidden,file A,file b,link far,link near,file two\nlines"},
			{"empty", "", ""},
			{"near", "", "file near/Plan.md"},
			{root.Path + "/src/deep/", "", "file src/deep/Plan.md"},
			{"", "PLAN", "file src/deep/Plan.md"},
			{"", "deep", "folder src/deep"},
			{"src", "deep/p", "file src/deep/Plan.md"},
			{"", "한", "file src/\u1112\u1161\u11ab.txt"},
			{"", "far/f", ""},
			{"", "*", ""},
		} {
			listing, err := root.List(t.Context(), c.name, c.query, 0)
			var got []string
			for _, entry := range listing.Entries {
				got = append(got, fmt.Sprint(entry.Kind, " ", entry.Path))
			}
			if err != nil || strings.Join(got, ",") != c.want || listing.Total != len(got) || listing.Partial {
				t.Errorf("%q in %q gave %+v, %v", c.query, c.name, listing, err)
			}
		}
		if file, err := root.List(t.Context(), "src/file", "", 0); err != nil || file.Kind != api.EntryFile || file.Size != 6 {
			t.Errorf("a file gave %+v, %v", file, err)
		}
		if past, err := root.List(t.Context(), "", "", 500); err != nil || len(past.Entries) != 0 || past.Total != 11 {
			t.Errorf("a page past the end gave %+v, %v", past, err)
		}
	})
}

func TestFilesAreReadExactly(t *testing.T) {
	hereAndThere(t, `mkdir d; ln -s '../-a "b" *' d/link; touch empty huge; mkfifo pipe; ln -s loop loop`, func(t *testing.T, root Root) {
		content := make([]byte, 2*chunkBytes+17)
		_, _ = rand.Read(content)
		if err := errors.Join(os.WriteFile(root.Path+`/-a "b" *`, content, 0o600), os.Truncate(root.Path+"/huge", api.MaxFileBytes+1)); err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			name  string
			limit int64
			want  []byte
		}{{`-a "b" *`, -1, content}, {"d/link", 10, content[:10]}, {"empty", -1, nil}, {"huge", 3, make([]byte, 3)}} {
			if got, err := read(t, root, c.name, c.limit); err != nil || !bytes.Equal([]byte(got), c.want) {
				t.Errorf("%q gave %d bytes, %v", c.name, len(got), err)
			}
		}
		for name, words := range map[string]string{
			"huge": "larger than", "pipe": "neither", "d": "is a folder", "none": "no such", "empty/x": "no such", "loop": "no such",
		} {
			_, err := read(t, root, name, -1)
			wantRefusal(t, name, err, words)
		}
	})
}

func TestNothingOutsideTheRootIsReachable(t *testing.T) {
	const script = `ln -s ../outside/f file; ln -s ../outside dir; ln -s "$PWD/../outside/f" absolute; ln -s file chain; ln -s .. up; ln -s "../${PWD##*/}-too" twin`
	hereAndThere(t, script, func(t *testing.T, root Root) {
		for _, name := range []string{
			"..", "../outside/f", "x/../../outside/f", filepath.Dir(root.Path) + "/outside/f", root.Path + "-too/f", root.Path + "/../outside/f",
			"file", "dir", "dir/f", "absolute", "chain", "up", "up/outside/f", "twin/f", "a\x00b",
		} {
			_, err := read(t, root, name, -1)
			wantRefusal(t, name, err, "outside this folder")
			_, err = root.List(t.Context(), name, "", 0)
			wantRefusal(t, name, err, "outside this folder")
		}
		if err := errors.Join(os.Rename(root.Path, root.Path+"-moved"), os.Symlink("outside", root.Path)); err != nil {
			t.Fatal(err)
		}
		_, err := read(t, root, "f", -1)
		wantRefusal(t, "f", err, "replaced by a link")
	})
}

func TestALinkSwappedInDuringAReadIsNotFollowed(t *testing.T) {
	hereAndThere(t, `mkdir d; echo plain | tee f d/f; ln -s ../outside d.link; ln -s ../outside/f f.link`, func(t *testing.T, root Root) {
		done := make(chan struct{})
		var swapper sync.WaitGroup
		defer swapper.Wait()
		defer close(done)
		swapper.Go(func() {
			for {
				for _, step := range [][2]string{{"", ".real"}, {".link", ""}, {"", ".link"}, {".real", ""}} {
					for _, name := range []string{"/d", "/f"} {
						_ = os.Rename(root.Path+name+step[0], root.Path+name+step[1])
					}
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
		reads := 10_000
		if root.Host.IsRemote() {
			reads = 60
		}
		for i := range reads {
			if text, _ := read(t, root, []string{"f", "d/f"}[i%2], -1); strings.Contains(text, "secret") {
				t.Fatalf("read %d got the secret", i)
			}
		}
	})
}
