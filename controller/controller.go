// Package controller builds the daemon from its parts, runs it and stops it. Stopping it never stops an agent.
package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/mail"
	"github.com/agentdeck/agentdeck/controller/internal/notify"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/controller/internal/web"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/catalog"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/store"
	"github.com/agentdeck/agentdeck/launchd"
	"github.com/agentdeck/agentdeck/tmux"
)

// Settings has a field for each of the daemon's flags.
type Settings = config.Settings

// Options configure a daemon. Settings and Env are required.
type Options struct {
	Settings Settings
	// Env is the environment that agents inherit, as NAME=value pairs.
	Env     []string
	Version string
	// Out is where the daemon tells its owner how to reach it. The default discards.
	Out io.Writer
	// ShowLink lets Out have the one-time setup link and QR codes. Leave it off if Out is a log.
	ShowLink bool
	// Service says that the login service runs this process. Agents then get the login shell's environment on top of Env.
	Service bool
	Log     *slog.Logger
}

// ErrRunning means that another daemon has the data folder.
var ErrRunning = errors.New("another Agent Deck is running")

// daemon is the wiring of one run.
type daemon struct {
	Options
	db       *bbolt.DB
	bus      *events.Bus
	host     *hosts.Host
	sessions *session.Manager
	audit    *audit.Log
	logins   *auth.Manager
	office   *mail.Office
	notifier *notify.Notifier
	remote   *remoteAccess
	awake    *launchd.SleepGuard
	app      *app
	server   *web.Server
	// create starts a session as sessions.Create does, and in a worktree if the request asks for one.
	create func(ctx context.Context, request api.NewSession, from string) (*session.Session, error)
	// resources and workers are what the features have added: their routes, and what runs until the daemon stops.
	resources []web.Resource
	workers   []func(context.Context) error
}

// Run serves until ctx ends. When it returns, all of its goroutines have ended.
func Run(ctx context.Context, options Options) error {
	if err := config.Check(options.Settings); err != nil {
		return err
	}
	options.Log, options.Out = cmp.Or(options.Log, slog.Default()), cmp.Or(options.Out, io.Discard)
	db, err := openStore(options.Settings.DataDir)
	if err != nil {
		return err
	}
	defer db.Close()
	d := &daemon{Options: options, db: db, bus: &events.Bus{}, app: newApp(), awake: launchd.NewSleepGuard(options.Log)}
	if err := d.build(ctx); err != nil {
		return err
	}
	if err := d.server.Listen(); err != nil {
		return err
	}
	if err := d.remote.prepare(db); err != nil {
		return errors.Join(err, d.server.Close())
	}
	runDoor, err := d.openDoor()
	if err != nil {
		return errors.Join(err, d.server.Close())
	}
	d.greet()

	group, ctx := errgroup.WithContext(ctx)
	for _, work := range append(d.workers, d.sessions.Run, runDoor, d.notifier.Run, d.relayChanges) {
		group.Go(func() error { return work(ctx) })
	}
	group.Go(func() error { return d.app.load(ctx, d.Out) })
	if d.Settings.KeepAwake {
		group.Go(func() error { return d.awake.Run(ctx) })
	}
	// The ports stay ours until the tunnel has stopped, or it could publish whichever program took one next.
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	group.Go(func() error { return d.server.Run(serving) })
	group.Go(func() error {
		defer stopServing()
		return d.remote.run(ctx)
	})
	return group.Wait()
}

func openStore(dataDir string) (*bbolt.DB, error) {
	db, err := store.Open(dataDir)
	if errors.Is(err, store.ErrInUse) {
		return nil, fmt.Errorf("%w on %s; use that one, or set AGENT_DECK_DATA_DIR to another folder", ErrRunning, dataDir)
	}
	return db, err
}

func (d *daemon) build(ctx context.Context) error {
	settings, db := d.Settings, d.db
	d.host = hosts.Local(d.agentEnv(ctx))
	if d.host.Home() == "" {
		return errors.New("HOME is not set; set it to your home folder")
	}
	client, err := tmux.New(ctx, d.host, tmux.Options{Program: settings.TmuxBin, Socket: settings.TmuxSocket})
	if err != nil {
		return err
	}
	server, err := d.mcpServer()
	if err != nil {
		return err
	}
	d.sessions, err = session.Load(ctx, session.Options{
		DB: db, DataDir: settings.DataDir, Host: d.host, Tmux: client, TmuxSocket: settings.TmuxSocket,
		Catalog: catalog.New(settings.DataDir, agents.IDs(), db), MaxSessions: settings.MaxSessions,
		Adapters: agents.All(settings, d.host.Getenv("SHELL")), Server: server, Bus: d.bus, Log: d.Log,
	})
	if err != nil {
		return err
	}
	if d.notifier, err = notify.New(notify.Options{DB: db, Watched: d.sessions.Watched, Log: d.Log}); err != nil {
		return err
	}
	d.audit, d.create = audit.New(settings.DataDir), d.sessions.Create
	for _, addFeature := range []func() error{d.addHistory, d.addPresets, d.addReview, d.addTeam, d.addRooms} {
		if err := addFeature(); err != nil {
			return err
		}
	}
	d.logins = auth.New(db, auth.Options{IdleLimit: settings.LoginIdle, AbsoluteLimit: settings.LoginMax, Notify: d.onAuthEvent})
	d.remote = &remoteAccess{daemon: d, setupChanged: make(chan struct{}, 1)}
	d.server = web.New(web.Options{
		Auth: d.logins, Audit: d.audit, Log: d.Log, App: d.app,
		DataDir: settings.DataDir, Port: settings.Port, RemotePort: settings.RemotePort,
		SessionOfToken: d.sessions.SessionOfToken, PublicOrigin: d.remote.origin, OnRevoke: d.notifier.UnsubscribeLogins,
		Resources: append(d.resources,
			web.Deck{Sessions: d.sessions, Create: d.create, Spend: d.office.Spend, Bus: d.bus, Status: d.status, Log: d.Log},
			web.Push{Notifier: d.notifier},
			web.Daemon{Tunnel: d.remote.status, RetryTunnel: d.remote.retry, Restart: d.restart},
			web.Backup{DB: db},
		),
	})
	return nil
}

func (d *daemon) status() api.Status {
	return api.Status{
		Version: d.Version, PID: os.Getpid(), URL: d.server.URL(), Home: d.sessions.Home(),
		SetUp: d.logins.IsSetUp(), Sessions: len(d.sessions.List()), Service: d.Service, Tunnel: d.remote.status(),
		Mistakes: d.sessions.Mistakes(),
	}
}
