package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// The benchmarks here choose their own numbers of samples, so scripts/bench runs each once.

func percentile[T time.Duration | int64](samples []T, share float64) T {
	return slices.Sorted(slices.Values(samples))[int(share*float64(len(samples)-1)+0.5)]
}

func milliseconds(duration time.Duration) float64 { return duration.Seconds() * 1000 }

func startBench(b *testing.B) *browser {
	b.ReportMetric(0, "ns/op")
	owner, _ := startDeck(b).setUpLogin()
	return owner
}

func BenchmarkEcho(b *testing.B) {
	owner := startBench(b)
	wires := []*wire{owner.deckWire(&link{}), owner.ttydWire(&link{}), owner.ptyWire()}
	samples := map[*wire][]time.Duration{}
	order := rand.New(rand.NewPCG(1, 1))
	for key := range 1500 {
		order.Shuffle(len(wires), func(i, j int) { wires[i], wires[j] = wires[j], wires[i] })
		for _, w := range wires {
			// No escape sequence of tmux's holds this character.
			samples[w] = append(samples[w], w.time("_", "_"))
			if key%50 == 49 {
				w.time("\x03", benchPrompt)
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
	for _, w := range wires {
		b.ReportMetric(milliseconds(percentile(samples[w], 0.5)), w.name+"-p50-ms")
		b.ReportMetric(milliseconds(percentile(samples[w], 0.95)), w.name+"-p95-ms")
	}
}

// writeFlood puts 50 MB of numbered lines of made-up words, with some colour, in the project.
func (d *deck) writeFlood() {
	random := rand.New(rand.NewPCG(1, 1))
	vocabulary := make([][]byte, 1500)
	for i := range vocabulary {
		for range 2 + random.IntN(8) {
			vocabulary[i] = append(vocabulary[i], byte('a'+random.IntN(26)))
		}
	}
	var flood bytes.Buffer
	for line := 0; flood.Len() < 50e6; line++ {
		fmt.Fprintf(&flood, "\x1b[36m%08d\x1b[m", line)
		for range 6 + random.IntN(5) {
			// Squared, so that some words are common.
			share := random.Float64()
			fmt.Fprintf(&flood, " %s", vocabulary[int(share*share*float64(len(vocabulary)))])
		}
		flood.WriteByte('\n')
	}
	d.must(d.WriteFile("project/flood", flood.String()))
}

func BenchmarkFloodBytes(b *testing.B) {
	owner := startBench(b)
	owner.writeFlood()
	wires := []*wire{owner.deckWire(&link{}), owner.ttydWire(&link{})}
	sizes, times := map[*wire][]int64{}, map[*wire][]time.Duration{}
	for round := range 5 {
		for _, w := range wires {
			before := w.link.received.Load()
			times[w] = append(times[w], w.time(fmt.Sprintf("cat flood; echo END''ED%d\r", round), fmt.Sprint("ENDED", round)))
			sizes[w] = append(sizes[w], w.link.received.Load()-before)
		}
	}
	for _, w := range wires {
		b.ReportMetric(float64(percentile(sizes[w], 0.5))/1e6, w.name+"-MB")
		b.ReportMetric(float64(percentile(sizes[w], 0))/1e6, w.name+"-least-MB")
		b.ReportMetric(percentile(times[w], 0.5).Seconds(), w.name+"-s")
	}
}

func BenchmarkInterruptInAFlood(b *testing.B) {
	for _, roundTrip := range []time.Duration{0, 100 * time.Millisecond} {
		b.Run(fmt.Sprint("rtt=", roundTrip), func(b *testing.B) {
			owner := startBench(b)
			owner.writeFlood()
			slow := func() *link { return &link{bitsPerSecond: 1e6, roundTrip: roundTrip} }
			ours, theirs := owner.deckWire(slow()), owner.ttydWire(slow())
			samples := map[*wire][]time.Duration{}
			// ttyd is quick in a turn where tmux happens to skip frames from the start, so a few turns would mislead.
			for _, w := range slices.Repeat([]*wire{ours, theirs}, 7) {
				w.must(w.write([]byte("while cat flood; do :; done\r")))
				w.readFor(3 * time.Second)
				samples[w] = append(samples[w], w.time("\x03", benchPrompt))
			}
			for w, times := range samples {
				b.ReportMetric(percentile(times, 0.5).Seconds(), w.name+"-p50-s")
				b.ReportMetric(percentile(times, 0).Seconds(), w.name+"-least-s")
				b.ReportMetric(percentile(times, 1).Seconds(), w.name+"-max-s")
			}
		})
	}
}
