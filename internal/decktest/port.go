package decktest

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync/atomic"
)

// Below the range that systems give to connections and to listeners on port 0, which could take a port between runs.
const firstPort, portCount = 10000, 20000

var (
	portOffset = rand.Int64N(portCount)
	portsTaken atomic.Int64
)

// FreePort returns a loopback port that nothing listens on, and that this process has not returned before.
func FreePort() string {
	for {
		port := strconv.FormatInt(firstPort+(portOffset+portsTaken.Add(1))%portCount, 10)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			_ = listener.Close()
			return port
		}
	}
}
