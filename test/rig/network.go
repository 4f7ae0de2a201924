//go:build unix

package rig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"

	"hellapagos/test/ports"
)

const loopback = "127.0.0.1"

// network hands out addresses, and keeps the first error for whoever plans a cluster.
type network struct {
	proxies *toxiproxy.ApiServer
	links   []*link
	failure error
}

// link is a proxy between two processes. It is cut for as long as either of them is cut off.
type link struct {
	*toxiproxy.Proxy
	route bool

	mu   sync.Mutex
	cuts int
}

func newNetwork(proxied bool) *network {
	n := &network{}
	if proxied {
		n.proxies = toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	}
	return n
}

func (n *network) freeAddress() string {
	address, err := ports.Reserve()
	n.failure = errors.Join(n.failure, err)
	return address
}

// link gives the address by which one process reaches another's.
func (n *network) link(address string, from, to *Process) string {
	if n.proxies == nil {
		return address
	}
	l := &link{Proxy: toxiproxy.NewProxy(n.proxies, from.Name+" to "+to.Name, n.freeAddress(), address), route: from.Role == NATS}
	n.failure = errors.Join(n.failure, l.Start())
	n.links, from.links, to.links = append(n.links, l), append(from.links, l), append(to.links, l)
	return l.Listen
}

// advertised is what a node tells its peers of its route address. They would use it to get round
// the proxies, so with proxies it is an address that nothing listens on.
func (n *network) advertised(address string) string {
	if n.proxies == nil {
		return address
	}
	return n.freeAddress()
}

func (n *network) close() {
	for _, l := range n.links {
		l.Stop()
	}
}

// Cut closes all of a process's connections to or from NATS nodes, and refuses new ones until heal.
func (p *Process) Cut() (heal func() error) {
	_ = changeCuts(p.links, 1)
	return func() error { return changeCuts(p.links, -1) }
}

// Strand is a Cut of a NATS node's routes alone. Its clients stay connected to it.
func (p *Process) Strand() (heal func() error) {
	routes := slices.DeleteFunc(slices.Clone(p.links), func(l *link) bool { return !l.route })
	_ = changeCuts(routes, 1)
	return func() error { return changeCuts(routes, -1) }
}

func changeCuts(links []*link, by int) (err error) {
	for _, l := range links {
		l.mu.Lock()
		l.cuts += by
		if l.cuts > 0 {
			l.Stop()
		} else {
			err = errors.Join(err, l.Start())
		}
		l.mu.Unlock()
	}
	return err
}

// Deafen drops whatever comes back on a process's connections, so that its writes land and their
// acknowledgements are lost. Healing closes the connections.
func (p *Process) Deafen() (heal func() error, err error) {
	return p.poison("timeout", "downstream", `{"timeout": 0}`)
}

// Delay holds up whatever is sent on a process's connections, so that its writes land late.
func (p *Process) Delay(by time.Duration) (heal func() error, err error) {
	return p.poison("latency", "upstream", fmt.Sprintf(`{"latency": %d}`, by.Milliseconds()))
}

func (p *Process) poison(kind, direction, attributes string) (heal func() error, err error) {
	toxic := fmt.Sprintf(`{"name": %q, "type": %q, "stream": %q, "toxicity": 1, "attributes": %s}`, p.Name, kind, direction, attributes)
	for _, l := range p.links {
		_, failure := l.Toxics.AddToxicJson(strings.NewReader(toxic))
		err = errors.Join(err, failure)
	}
	return func() (err error) {
		for _, l := range p.links {
			err = errors.Join(err, l.Toxics.RemoveToxic(context.Background(), p.Name))
		}
		return err
	}, err
}
