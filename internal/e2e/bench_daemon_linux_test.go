package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

// processorTime returns what a process and the children that it has waited for have used.
func (d *deck) processorTime(pid int) (used time.Duration) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	d.must(err)
	_, afterName, _ := strings.Cut(string(stat[strings.LastIndexByte(string(stat), ')'):]), " ")
	for _, field := range strings.Fields(afterName)[11:15] {
		ticks, err := strconv.Atoi(field)
		d.must(err)
		used += time.Duration(ticks) * 10 * time.Millisecond
	}
	return used
}

// memory returns a figure of the daemon's, such as VmRSS, in MiB.
func (d *deck) memory(name string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.daemon.Process.Pid))
	d.must(err)
	_, rest, _ := strings.Cut(string(status), name+":")
	kibibytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	d.must(err)
	return kibibytes / 1024
}

func (d *deck) openShells(count int) (last *session) {
	for range count {
		last = d.open("shell")
	}
	return last
}

// BenchmarkIdleSessions has a page open on the deck, as an owner would.
func BenchmarkIdleSessions(b *testing.B) {
	owner := startBench(b)
	drain(owner.socket(nil, "/events"))
	var opened int
	for _, count := range []int{10, 100} {
		tmux, err := strconv.Atoi(owner.openShells(count - opened).format("#{pid}"))
		owner.must(err)
		opened = count
		used := func() time.Duration { return owner.processorTime(owner.daemon.Process.Pid) + owner.processorTime(tmux) }
		const settling, watching = 15 * time.Second, 30 * time.Second
		time.Sleep(settling)
		before := used()
		time.Sleep(watching)
		b.ReportMetric(100*(used()-before).Seconds()/watching.Seconds(), fmt.Sprint(count, "-sessions-%core"))
	}
}

func BenchmarkMemoryWithTerminals(b *testing.B) {
	owner := startBench(b)
	loggedIn := time.Now()
	drain(owner.socket(nil, "/events"))
	for range 20 {
		w := owner.deckWire(&link{})
		w.time("seq 2000\r", benchPrompt)
		go func() {
			for _, err := w.read(); err == nil; _, err = w.read() { //nolint:revive // reading answers the daemon's pings
			}
		}()
	}
	time.Sleep(time.Minute - time.Since(loggedIn))
	b.ReportMetric(owner.memory("VmRSS"), "resident-MiB")
	b.ReportMetric(owner.memory("RssAnon"), "private-MiB")
}

func BenchmarkStart(b *testing.B) {
	d := startBench(b).deck
	d.openShells(100)
	for _, database := range []string{"kept", "lost"} {
		var samples []time.Duration
		for range 9 {
			d.signal(syscall.SIGKILL)
			if database == "lost" {
				d.must(os.Remove(filepath.Join(d.dataDir, "deck.db")))
			}
			start := time.Now()
			d.launch()
			status, err := d.api.Status(b.Context())
			for ; err != nil; status, err = d.api.Status(b.Context()) {
				time.Sleep(time.Millisecond)
			}
			if samples = append(samples, time.Since(start)); status.Sessions != 100 {
				b.Fatalf("it served %d sessions", status.Sessions)
			}
		}
		b.ReportMetric(milliseconds(percentile(samples, 0.5)), "database-"+database+"-p50-ms")
	}
}

// BenchmarkCommand times a whole process that makes one call to the daemon.
func BenchmarkCommand(b *testing.B) {
	s := startBench(b).open("shell")
	var samples []time.Duration
	for range 200 {
		start := time.Now()
		s.run("ls")
		samples = append(samples, time.Since(start))
	}
	b.ReportMetric(milliseconds(percentile(samples, 0.5)), "p50-ms")
	b.ReportMetric(milliseconds(percentile(samples, 0.95)), "p95-ms")
}

// BenchmarkLongLog opens the chat of a session that continues a long conversation, in a daemon that has just started.
func BenchmarkLongLog(b *testing.B) {
	for _, megabytes := range []int{10, 1000} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			owner := startBench(b)
			s := owner.open("claude")
			s.converse("The first answer.")
			s.run("stop", s.id)
			s.signal(syscall.SIGTERM)
			s.growClaudeLog(megabytes * 1e6)
			s.start()
			var samples []time.Duration
			for range 50 {
				var chat api.Chat
				start := time.Now()
				owner.do(http.MethodGet, s.path+"/chat", nil, &chat)
				if samples = append(samples, time.Since(start)); len(chat.Messages) != 50 {
					b.Fatalf("the chat has %d messages", len(chat.Messages))
				}
			}
			b.ReportMetric(milliseconds(samples[0]), "first-ms")
			b.ReportMetric(milliseconds(percentile(samples, 0.5)), "p50-ms")
			b.ReportMetric(s.memory("VmHWM"), "peak-MiB")
		})
	}
}

// growClaudeLog adds turns to the machine's one log. As in a real one, most of their bytes are tool results.
func (d *deck) growClaudeLog(size int) {
	paths, err := filepath.Glob(filepath.Join(d.Home, ".claude", "projects", "*", "*.jsonl"))
	d.must(err)
	file, err := os.OpenFile(paths[0], os.O_WRONLY|os.O_APPEND, 0)
	d.must(err)
	defer file.Close()
	log := bufio.NewWriter(file)
	turn := []string{
		`"type":"user","origin":{"kind":"human"},"message":{"role":"user","content":"Run the tests again."}`,
		`"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":"` + strings.Repeat("ok package 0.01s ", 400) + `"}]}`,
		`"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"All of them pass."}]}`,
	}
	for record := 0; size > 0; record++ {
		n, err := fmt.Fprintf(log, `{"parentUuid":"r%d","uuid":"r%d","isSidechain":false,%s}`+"\n", record, record+1, turn[record%len(turn)])
		d.must(err)
		size -= n
	}
	d.must(log.Flush())
}
