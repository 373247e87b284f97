package tunnel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	maxFailedProbes = 3
	// rareRestart is the number of failed probes between restarts, once a restart has failed to cure them.
	// A proxy may be blocking only the probe, and every restart drops the phone's connections.
	rareRestart   = 30
	maxProbeBytes = 4096
)

// verdict is the outcome of one health check. A live process is not proof: it can stay disconnected for days.
type verdict struct {
	// broken is set when the service itself says that the tunnel is not hosted.
	broken *failure
	// unreachable is why the public URL didn't answer as it should.
	unreachable error
}

func (s *Supervisor) examine(ctx context.Context, id, url string) (v verdict) {
	// A private tunnel answers a probe with a sign-in page.
	if s.options.HealthBody != "" && !s.options.Private {
		if v.unreachable = s.probe(ctx, url); v.unreachable == nil {
			return v
		}
	}
	// A host outlives its user's login, so no other failure of `show` is a reason to end it.
	switch tunnel, failed := s.cli.describe(ctx, "show", id); {
	case failed != nil && failed.cause == gone:
		v.broken = failed
	case failed == nil && tunnel.HostConnections != nil && *tunnel.HostConnections == 0:
		v.broken = &failure{problem: "devtunnel was running, but not connected to the relay."}
	}
	return v
}

func (h *hosting) judge(v verdict) *failure {
	if v.broken != nil {
		return v.broken
	}
	if h.deadline != nil {
		return nil
	}
	h.nextCheck = time.After(h.timings.health)
	if v.unreachable == nil {
		h.failedProbes, h.probeInDoubt = 0, false
		h.report(StateUp, "", "")
		return nil
	}
	problem := fmt.Sprintf("The tunnel's address doesn't answer from this computer: %v.", v.unreachable)
	switch h.failedProbes++; {
	case h.failedProbes < maxFailedProbes:
		h.nextCheck = time.After(h.timings.recheck)
	case !h.probeInDoubt:
		h.probeInDoubt = true
		return &failure{problem: problem}
	case h.failedProbes%rareRestart == 0:
		return &failure{problem: problem}
	default:
		h.report(StateUp, problem, "Try it from the phone. A VPN, a proxy or the relay's rate limit may be in the way.")
	}
	return nil
}

// probe checks the body, because the relay has been seen to answer 200 for a stopped tunnel.
func (s *Supervisor) probe(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, s.timings.probe)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+s.options.HealthPath, nil)
	if err != nil {
		return err
	}
	request.Header.Set("X-Tunnel-Skip-AntiPhishing-Page", "true")
	response, err := s.client.Do(request)
	if err != nil {
		// The cause names a different local port each time, and would make every check a change of Status.
		s.log.Debug("tunnel probe", "error", err)
		return errors.New("the connection failed")
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxProbeBytes))
	if !bytes.Contains(body, []byte(s.options.HealthBody)) {
		return fmt.Errorf("something else replied, with status %d", response.StatusCode)
	}
	return nil
}

func probeClient(given *http.Client) (client http.Client) {
	if given != nil {
		client = *given
	} else {
		client.Transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return client
}
