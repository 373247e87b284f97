package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/tidwall/gjson"
	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/store"
)

var storeAs = flag.String("store-as", "", "make TestStoredDatabasesOpenWhole first store a new database under this name")

const storedFolder = "testdata/stored"

// storedDeck is what the owner of a stored database knew. Its secrets were made for it, and open nothing else.
type storedDeck struct {
	Cookies      []*http.Cookie
	LoginKey     string
	RecoveryCode string
	TOTPSecret   string
	SessionToken string
	Tunnel       string
	// Replies has what the daemon that wrote the database said to a GET of each path.
	Replies map[string]any
}

func TestStoredDatabasesOpenWhole(t *testing.T) {
	if *storeAs != "" {
		t.Run("storing", func(t *testing.T) { storeDatabase(t, filepath.Join(storedFolder, *storeAs)) })
		return
	}
	t.Parallel()
	folders, _ := filepath.Glob(filepath.Join(storedFolder, "*"))
	var tables []string
	for _, folder := range folders {
		path := filepath.Join(t.TempDir(), store.FileName)
		unpackDatabase(t, folder, path)
		tables = append(tables, filledTables(t, path)...)
		t.Run(filepath.Base(folder), func(t *testing.T) { openStored(t, folder) })
	}

	declarations, err := exec.Command("git", "-C", decktest.Checkout(), "grep", "-hE", `store\.Table\[.*\] += "`, "--", "*.go", ":!*_test.go").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, declared := range regexp.MustCompile(`= "(.+)"`).FindAllStringSubmatch(string(declarations), -1) {
		if !slices.Contains(tables, declared[1]) {
			t.Errorf("no stored database has a record of %s; add one to storeDatabase, and run this with -store-as", declared[1])
		}
	}
}

func unpackDatabase(t *testing.T, folder, path string) {
	packed, err := os.ReadFile(filepath.Join(folder, "database.gz"))
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(reader)
	if err == nil {
		err = os.WriteFile(path, content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func filledTables(t *testing.T, path string) (names []string) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_ = db.View(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			if bucket.Stats().KeyN > 0 {
				names = append(names, string(name))
			}
			return nil
		})
	})
	return names
}

// newLastingDeck has logins that don't expire.
func newLastingDeck(t *testing.T) tunnelDeck {
	d := newTunnelDeck(t)
	d.Env["AGENT_DECK_LOGIN_IDLE"], d.Env["AGENT_DECK_LOGIN_MAX"], d.Env["AGENT_DECK_MESSAGING"] = "876000h", "876000h", "1"
	return d
}

func openStored(t *testing.T, folder string) {
	d := newLastingDeck(t)
	var known storedDeck
	text, err := os.ReadFile(filepath.Join(folder, "known.json"))
	d.must(err)
	d.must(json.Unmarshal(text, &known))
	// So the hosts and profiles can only come from the database's last good copies.
	d.writeData("hosts.json", "[{")
	d.writeData("profiles.json", "[{")
	unpackDatabase(t, folder, filepath.Join(d.dataDir, store.FileName))
	d.start()

	owner := d.browse(d.URL)
	address, _ := url.Parse(d.URL)
	for _, cookie := range known.Cookies {
		// Its name ends in the port.
		cookie.Name = strings.TrimRight(cookie.Name, "0123456789") + address.Port()
	}
	owner.http.Jar.SetCookies(address, known.Cookies)
	owner.key = known.LoginKey
	owner.do(http.MethodGet, "/sessions", nil, nil)
	for path, want := range known.Replies {
		for _, loss := range losses(path, want, call[any](d.deck, http.MethodGet, path, nil)) {
			t.Error(loss)
		}
	}
	code, err := totp.GenerateCode(known.TOTPSecret, time.Now().Add(30*time.Second))
	d.must(err)
	d.browse(d.URL).logIn(code)
	d.browse(d.URL).logIn(known.RecoveryCode)
	_, err = client.Call[any](t.Context(), client.New(d.dataDir, known.SessionToken), http.MethodGet, "/mail", nil)
	d.must(err)

	d.awaitTunnel(api.TunnelUp)
	if calls := fmt.Sprint(d.relay().Calls); !strings.Contains(calls, known.Tunnel) {
		t.Errorf("the tunnel %s was not asked for in %s", known.Tunnel, calls)
	}
	d.open("shell").send("exit 1")
	d.eventually("a push to the stored subscription", func() bool { return d.Internet.Push.Strays() > 0 })
}

// losses lists what want has and got lacks. A later version may add fields.
func losses(at string, want, got any) (found []string) {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			found = append(found, losses(at+"."+name, value, fields[name])...)
		}
	case []any:
		items, _ := got.([]any)
		for i, item := range want {
			if !slices.ContainsFunc(items, func(other any) bool { return len(losses("", item, other)) == 0 }) {
				found = append(found, fmt.Sprintf("%s[%d], %v, is not in %v", at, i, item, got))
			}
		}
	default:
		if want != got {
			found = append(found, fmt.Sprintf("%s is %v, want %v", at, got, want))
		}
	}
	return found
}

// storeDatabase uses every feature that stores something, and keeps the result.
func storeDatabase(t *testing.T, folder string) {
	d := newLastingDeck(t)
	d.writeData("hosts.json", []entry{{"id": "devbox", "name": "Dev box", "ssh": []string{"/usr/bin/false", "devbox"}, "agents": []entry{{"id": "claude"}}}})
	d.writeData("profiles.json", []entry{{"id": "anywhere", "command": []string{"sleep", "600"}, "cwd": "/"}})
	// A room tells its members this path, which should not name anyone's checkout.
	d.program = filepath.Join(d.Home, "agentdeck")
	d.must(exec.Command("cp", binary(), d.program).Run())
	d.start()
	owner, codes := d.setUpLogin()
	owner.subscribe()
	address, _ := url.Parse(d.URL)
	known := storedDeck{Cookies: owner.http.Jar.Cookies(address), LoginKey: owner.key, RecoveryCode: codes[0], Replies: map[string]any{}}
	d.awaitTunnel(api.TunnelUp)
	call[api.Preset](d.deck, http.MethodPost, "/presets", api.Preset{Name: "조사", Color: api.ColorTeal, Host: api.LocalHost, Agent: "shell", Enabled: true})

	d.commitProject()
	r := d.newRoom("release")
	member := r.add("codex", "--name", "小明", "--worktree")
	d.run("room", "say", r.id, "--id", "first", "write: notes.md hello")
	r.eventually("the artifact", func() bool { return strings.Contains(d.run("room", "artifacts", r.id), "notes.md") })
	d.startWaiter("run", "--agent", "claude", "say: forty-two").wantExit(0)
	d.awaitTask("say: forty-two", api.TaskCompleted)
	member.awaitState(api.StateIdle)
	member.send("run: touch never")
	member.awaitPrompt("touch never")
	unsent := member.send("This waits behind the approval.")
	d.run("stop", member.id)

	shell, token := d.openShellWithToken()
	known.SessionToken = token
	_, err := client.Call[api.Mail](t.Context(), client.New(d.dataDir, token), http.MethodPost, "/mail", api.NewMail{To: member.id, Text: "For when you are back."})
	d.must(err)
	shell.send("PS1='$ '; clear; echo the last screen")
	shell.awaitScreen("the last screen\n$")
	d.run("stop", shell.id)
	d.run("stop", d.create(api.NewSession{Agent: "anywhere"}).id)

	d.signal(syscall.SIGTERM)
	d.start()
	for _, path := range []string{
		"/sessions", member.path + "/messages/" + unsent, shell.path + "/screen", "/presets", "/push/key", "/mail", "/tasks", "/inbox", "/worktrees",
		"/rooms", client.RoomPath(r.id) + "/messages", client.RoomPath(r.id) + "/artifacts",
	} {
		known.Replies[path] = call[any](d.deck, http.MethodGet, path, nil)
	}
	// Only the profile's folder will exist on another machine.
	choices := call[api.Choices](d.deck, http.MethodGet, "/choices", nil)
	known.Replies["/choices"] = entry{"hosts": choices.Hosts, "recent": choices.Recent[:1]}
	d.signal(syscall.SIGTERM)

	db, err := store.Open(d.dataDir)
	d.must(err)
	defer db.Close()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	d.must(db.View(func(tx *bbolt.Tx) error {
		field := func(table, name string) string {
			_, record := tx.Bucket([]byte(table)).Cursor().First()
			return gjson.GetBytes(record, name).Str
		}
		known.TOTPSecret, known.Tunnel = field("auth.account", "totpSecret"), field("tunnel", "id")
		_, err := tx.WriteTo(writer)
		return err
	}))
	d.must(writer.Close())
	text, err := json.MarshalIndent(known, "", "  ")
	d.must(err)
	d.must(os.Mkdir(folder, 0o755))
	d.must(os.WriteFile(filepath.Join(folder, "database.gz"), packed.Bytes(), 0o644))
	d.must(os.WriteFile(filepath.Join(folder, "known.json"), append(text, '\n'), 0o644))
}
