package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/model"
)

func demo(binary string) error {
	var outside net.Listener
	if os.Getenv(bridgeVariable) == "" {
		var err error
		if outside, err = bridgeOutside(); err != nil {
			return err
		}
	}
	decktest.Isolate()
	socket, port := os.Getenv(bridgeVariable), os.Getenv(portVariable)
	defer os.RemoveAll(filepath.Dir(socket))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	m, err := decktest.NewMachine()
	if err != nil {
		return err
	}
	m.Env["AGENT_DECK_PORT"] = port
	if outside == nil {
		inside, err := net.Listen("unix", socket)
		if err != nil {
			return errors.Join(err, m.Close())
		}
		go forward(inside, "tcp", "127.0.0.1:"+port)
	} else {
		// With no namespace the daemon takes the port itself.
		_ = outside.Close()
	}
	return errors.Join(serveDemo(ctx, m, binary), m.Close())
}

func serveDemo(ctx context.Context, m *decktest.Machine, binary string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	daemon := m.Command(binary, "serve")
	daemon.Stderr = os.Stderr
	if err := daemon.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		ended <- daemon.Wait()
		cancel()
	}()
	deck := client.New(filepath.Join(m.Home, ".agent-deck"), "")
	if err = furnishDemo(ctx, m, deck); err == nil {
		fmt.Printf("This is a demo: the real CLIs, a scripted model, and a scratch home that goes at Ctrl-C.\n"+
			"The model understands these messages, and echoes any other:\n\n%s\n\n", model.Help)
		go offerLinks(ctx, deck)
		<-ctx.Done()
	}
	_ = daemon.Process.Signal(syscall.SIGTERM)
	return errors.Join(err, <-ended)
}

// furnishDemo makes a login that nobody knows, so that a visitor needs only a link, and starts two agents.
func furnishDemo(ctx context.Context, m *decktest.Machine, deck *client.Client) error {
	link, err := deck.Link(ctx)
	for ; errors.Is(err, client.ErrNotRunning) && ctx.Err() == nil; link, err = deck.Link(ctx) {
		time.Sleep(50 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	origin, token, _ := strings.Cut(link.URL, "/setup#")
	var enrolment api.Enrolment
	if err := post(origin, "/auth/enrolment", api.LinkToken{Token: token}, &enrolment); err != nil {
		return err
	}
	code, err := totp.GenerateCode(enrolment.Secret, time.Now())
	if err == nil {
		err = post(origin, "/auth/setup", api.Setup{Token: token, Password: rand.Text(), Code: code}, &api.LoggedIn{})
	}
	for agent, prompt := range map[string]string{"claude": "show markdown", "codex": "run: touch hello.txt"} {
		if err == nil {
			_, err = deck.Create(ctx, api.NewSession{Agent: agent, Cwd: m.Project, Prompt: prompt})
		}
	}
	return err
}

func post(origin, path string, body, reply any) error {
	content, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, origin+"/api/v1"+path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Origin", origin)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s: %s", path, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}

func offerLinks(ctx context.Context, deck *client.Client) {
	for keys, again := bufio.NewScanner(os.Stdin), true; again; again = keys.Scan() {
		if link, err := deck.Link(ctx); err == nil {
			fmt.Printf("Open this one-time link, or press Enter for another:\n\n  %s\n\n", link.URL)
		}
	}
}
