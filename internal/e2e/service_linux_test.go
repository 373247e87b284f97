package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/launchd"
)

// systemctl stands in for a user manager. It runs the unit's command with only the unit's environment.
const systemctl = `#!/bin/bash
unit=$HOME/.config/systemd/user/agentdeck.service
pid=$(cat "$HOME/main-pid" 2>/dev/null)
alive() { [ -n "$pid" ] && grep -qs '^State:.[^Z]' "/proc/$pid/status"; }
stop() { ! alive || kill "$pid"; while alive; do sleep 0.02; done; }
start() {
	alive && return
	eval "env -i HOME=$HOME SHELL=/bin/bash $(sed -n 's/^Environment=//p' "$unit" | tr '\n' ' ') $(sed -n 's/^ExecStart=//p' "$unit") 		>>$(sed -n 's/^StandardOutput=append://p' "$unit") 2>&1 </dev/null &"
	echo $! >"$HOME/main-pid"
}
case $2 in
show) alive || pid=0; printf 'MainPID=%s\nKillMode=process\n' "$pid" ;;
start) start ;;
stop) stop ;;
restart) stop; start ;;
esac
`

func TestAnAgentOutlivesEveryServiceCommand(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.must(d.WriteFile("manager/systemctl", systemctl))
	d.Env["PATH"] = filepath.Join(d.Home, "manager") + ":" + d.Env["PATH"]
	t.Cleanup(func() { _, _ = d.try("service", "stop") })
	d.refuses("not installed", "service", "start")
	d.start()
	shell := d.open("shell")
	agent := shell.view().PID
	d.refuses("outside the service", "service", "install")
	d.signal(syscall.SIGTERM)

	daemon := 0
	wantNewDaemon := func(verb string) {
		t.Helper()
		service, status := runJSON[launchd.Status](d, "service", verb), runJSON[api.Status](d, "status")
		if !service.Running || service.PID == daemon || status.PID != service.PID || !status.Service || shell.view().PID != agent {
			t.Fatalf("after %s: %+v, %+v and %+v", verb, service, status, shell.view())
		}
		daemon = service.PID
	}
	awaitStopped := func() {
		d.eventually("the daemon to exit", func() bool { return !runJSON[launchd.Status](d, "service", "status").Running })
	}
	wantNewDaemon("install")
	wantNewDaemon("restart")
	owner, _ := d.setUpLogin()
	d.wantDiagnosis(map[string]string{"service": "ok", "session": "ok"})
	owner.do(http.MethodPost, "/service/restart", nil, nil)
	awaitStopped()
	wantNewDaemon("start")
	d.run("service", "stop")
	d.wantDiagnosis(map[string]string{"service": "warning: agentdeck service start", "daemon": "failed"})
	wantNewDaemon("start")
	if service := runJSON[launchd.Status](d, "service", "uninstall"); service.Installed || service.Running {
		t.Errorf("after uninstall: %+v", service)
	}

	d.start()
	shell.send("echo still-$((6*7))")
	shell.awaitScreen("still-42")
	log, err := os.ReadFile(filepath.Join(d.dataDir, "service.log"))
	if err != nil || !strings.Contains(string(log), "agentdeck open") || strings.Contains(string(log), "/setup#") || shell.view().PID != agent {
		t.Errorf("the service's log: %s, %v", log, err)
	}
}
