package devtunnel

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
)

func conflict() *refusal { return &refusal{"Tunnel service error: Conflict with existing entity.", 1} }

func notFound(id string) *refusal {
	if name, where, found := strings.Cut(id, "."); found {
		return &refusal{fmt.Sprintf("Tunnel not found in %s: %s", where, name), 2}
	}
	return &refusal{"Tunnel not found: " + id, 2}
}

func randomName() string { return strings.ToLower(rand.Text()[:8]) }

// manage answers the commands that call the service.
func (c *command) manage(state *State) (any, *refusal) {
	tunnel := state.tunnel(c.id)
	switch {
	case c.verb == "create" && tunnel != nil:
		return nil, conflict()
	case c.verb == "create":
		made := Tunnel{ID: cmp.Or(c.id, "fun-book-"+randomName()) + "." + cluster, Alias: randomName(), Anonymous: c.has("-a")}
		state.Tunnels = append(state.Tunnels, made)
		return c.describe(state, &made), nil
	case tunnel == nil:
		return nil, notFound(c.id)
	case c.verb == "show":
		return c.describe(state, tunnel), nil
	case c.verb == "delete" && c.has("--force"):
		id := tunnel.ID
		state.Tunnels = slices.DeleteFunc(state.Tunnels, func(t Tunnel) bool { return t.ID == id })
		return object{"deletedTunnel": id}, nil
	case c.verb == "host" && c.has("-p"):
		return nil, &refusal{"Tunnel service error: Invalid arguments. Batch update of ports is not supported. Add, update, or delete ports individually instead.", 1}
	case c.verb == "host":
		return nil, nil
	case c.verb == "access reset" && !c.has("-p"):
		tunnel.Anonymous = false
		return object{"accessControlEntries": []object{}}, nil
	}
	return c.managePort(state, tunnel)
}

func (c *command) managePort(state *State, tunnel *Tunnel) (any, *refusal) {
	number := c.portNumber()
	port := tunnel.port(number)
	switch {
	case c.verb == "port create" && port != nil:
		return nil, conflict()
	case c.verb == "port create":
		tunnel.Ports = append(tunnel.Ports, Port{Number: number, Protocol: cmp.Or(c.flags["--protocol"], "auto")})
		return c.setHeaders(tunnel.port(number)), nil
	case port == nil:
		return nil, &refusal{fmt.Sprintf("Tunnel port not found: %d", number), 2}
	case c.verb == "port update" && cmp.Or(c.flags["--protocol"], port.Protocol) != port.Protocol:
		return nil, &refusal{"The tunnel port protocol cannot be changed.", 1}
	case c.verb == "port update":
		return c.setHeaders(port), nil
	case c.verb == "port delete":
		tunnel.Ports = slices.DeleteFunc(tunnel.Ports, func(p Port) bool { return p.Number == number })
		return object{"deletedPort": c.flags["-p"]}, nil
	case c.verb == "access list" && state.Fault == NoAccessList:
		return object{"entries": []object{}}, nil
	case c.verb == "access create" && c.has("--anonymous"), c.verb == "access reset":
		port.Anonymous = c.verb == "access create"
		fallthrough
	case c.verb == "access list":
		return object{"accessControlEntries": append(anonymous(tunnel.Anonymous, true), anonymous(port.Anonymous, false)...)}, nil
	}
	return nil, &refusal{fmt.Sprintf("The stand-in has no command '%s' with those options.", c.verb), 1}
}

func anonymous(allowed, inherited bool) []object {
	if !allowed {
		return []object{}
	}
	return []object{{"type": "Anonymous", "isInherited": inherited, "subjects": []string{}, "scopes": []string{"connect"}}}
}

func (c *command) setHeaders(port *Port) object {
	port.HostHeader = cmp.Or(c.flags["--host-header"], port.HostHeader)
	port.OriginHeader = cmp.Or(c.flags["--origin-header"], port.OriginHeader)
	return object{"port": object{"portNumber": port.Number, "protocol": port.Protocol, "hostRequestHeader": port.HostHeader, "originRequestHeader": port.OriginHeader}}
}

func (c *command) describe(state *State, tunnel *Tunnel) object {
	hosted := state.OtherHost || c.isAlive(tunnel.Host)
	description := object{"tunnelId": tunnel.ID, "hostConnections": 0, "accessControl": anonymous(tunnel.Anonymous, false)}
	if hosted {
		description["hostConnections"] = 1
	}
	var ports []object
	for _, port := range tunnel.Ports {
		described := object{"portNumber": port.Number, "protocol": port.Protocol}
		if hosted {
			described["portUri"] = "https://" + tunnel.hostname(port.Number) + "/"
		}
		if port.HostHeader != "" || port.OriginHeader != "" {
			described["headerOptionDescription"] = "Host:" + port.HostHeader + " Origin:" + port.OriginHeader
		}
		ports = append(ports, described)
	}
	if ports != nil && state.Fault != StalePorts {
		description["ports"] = ports
	}
	return object{"tunnel": description}
}
