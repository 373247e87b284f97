// Command agentdeck keeps coding agents running in tmux, and lets their owner steer them from a browser.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/config"
)

type commandLine struct {
	DataDir string           `env:"AGENT_DECK_DATA_DIR" default:"~/.agent-deck" placeholder:"DIR" help:"Folder for the database, the socket and attachments. The default is ~/.agent-deck."`
	JSON    bool             `help:"Print one JSON value."`
	Version kong.VersionFlag `help:"Print the version."`

	Serve     serveCommand     `cmd:"" group:"Daemon:" default:"withargs" help:"Run the daemon in the foreground. This is the default command."`
	Status    statusCommand    `cmd:"" group:"Daemon:" help:"Show the addresses, and the state of the tunnel."`
	Open      openCommand      `cmd:"" group:"Daemon:" help:"Print a one-time link that sets up your login, or logs in on this computer."`
	Pair      pairCommand      `cmd:"" group:"Daemon:" help:"Print a one-time QR code that makes a phone a known device, which strangers can't lock out."`
	Doctor    doctorCommand    `cmd:"" group:"Daemon:" help:"Check this computer, and say how to fix what is wrong."`
	Service   serviceCommand   `cmd:"" group:"Daemon:" help:"Run the daemon at each login, through launchd or systemd."`
	Backup    backupCommand    `cmd:"" group:"Daemon:" help:"Copy the database to a new file, whether or not the daemon is running."`
	ResetAuth resetAuthCommand `cmd:"" group:"Daemon:" help:"Forget the password, the authenticator and every login. Sessions stay."`

	New       newCommand       `cmd:"" group:"Sessions:" help:"Start an agent in a folder."`
	Ls        lsCommand        `cmd:"" group:"Sessions:" help:"List the sessions."`
	Send      sendCommand      `cmd:"" group:"Sessions:" help:"Queue a message. It is typed when the agent can take it."`
	Answer    answerCommand    `cmd:"" group:"Sessions:" help:"Answer the open prompt."`
	Log       logCommand       `cmd:"" group:"Sessions:" help:"Print the chat, oldest first."`
	Screen    screenCommand    `cmd:"" group:"Sessions:" help:"Print the screen, or the last output after an exit."`
	Attach    attachCommand    `cmd:"" group:"Sessions:" help:"Open the agent's terminal here. Ctrl+] detaches."`
	Rename    renameCommand    `cmd:"" group:"Sessions:" help:"Rename a session."`
	Interrupt interruptCommand `cmd:"" group:"Sessions:" help:"End the agent's turn."`
	Stop      stopCommand      `cmd:"" group:"Sessions:" help:"End the agent, and keep its chat and last screen."`
	Resume    resumeCommand    `cmd:"" group:"Sessions:" help:"Start a stopped session's agent again, on the same conversation."`
	Archive   archiveCommand   `cmd:"" group:"Sessions:" help:"Stop a session and put it away. Resuming brings it back."`
	Rm        rmCommand        `cmd:"" group:"Sessions:" help:"End the agent and delete the session. Its folder is left alone."`

	History historyCommand `cmd:"" group:"Agents:" help:"List or search every past conversation on this computer."`
	Usage   usageCommand   `cmd:"" group:"Agents:" help:"Show how much of each agent's allowance is left."`

	Review reviewCommands `embed:""`
	Team   teamCommands   `embed:""`
	Rooms  roomsCommands  `embed:""`

	Inspect    inspectCommand    `cmd:"" group:"Without the daemon:" help:"Show how a saved screen or log is read."`
	Completion completionCommand `cmd:"" group:"Without the daemon:" help:"Print the script that completes commands, flags and sessions in your shell."`
	Complete   completeCommand   `cmd:"" hidden:"" passthrough:""`
}

const description = `Keeps coding agents running in tmux, and lets you steer them from a phone.

A session is named by its id, a unique id prefix or its name.`

func main() {
	// Most commands are over before a collection would pay. The daemon sets its own pace.
	debug.SetGCPercent(200)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "agentdeck:", agent.Clean(err.Error()))
		var coded kong.ExitCoder
		if errors.As(err, &coded) && !errors.As(err, new(*kong.ParseError)) {
			os.Exit(coded.ExitCode())
		}
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	// A setting that is empty is not set.
	for _, pair := range os.Environ() {
		if name, empty := strings.CutSuffix(pair, "="); empty && strings.HasPrefix(name, "AGENT_DECK_") {
			_ = os.Unsetenv(name)
		}
	}
	var line commandLine
	parser, err := newParser(&line)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w; see agentdeck --help", err)
	}
	dataDir, err := config.AbsolutePath(line.DataDir)
	if err != nil && !slices.Contains([]string{"inspect", "completion"}, strings.Fields(command.Command())[0]) {
		return err
	}
	return command.Run(&invocation{Context: ctx, dataDir: dataDir, json: line.JSON})
}

func newParser(line *commandLine) (*kong.Kong, error) {
	return kong.New(line, kong.Name("agentdeck"), kong.Description(description), kong.Vars{"version": version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true}))
}

// packagedVersion is set by scripts/package, through the linker.
var packagedVersion string

func version() string {
	if packagedVersion != "" {
		return packagedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
