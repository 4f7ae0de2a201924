package gateway

import (
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/realclientip/realclientip-go"
)

const (
	forwardedFor = "X-Forwarded-For"
	// A peer is taken for a proxy from its third forwarded request, until it has sent none for an hour.
	proxyRequests = 3
	proxyMemory   = time.Hour
	// maxSuspects bounds the memory for such peers.
	maxSuspects = 1024
)

// sharedSpace is carrier-grade NAT's, which clusters and VPNs use as a private network.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

// proxies finds the client behind the proxies that the operator has named, and notices those left out.
type proxies struct {
	trusted []netip.Prefix
	// hops is how many proxies a request has passed at most, or 0 if that is not known.
	hops      int
	rightmost realclientip.Strategy
	log       *slog.Logger

	mu       sync.Mutex
	suspects map[netip.Addr]suspect
}

// suspect is a nearby peer that is not trusted, and has forwarded requests.
type suspect struct {
	requests int
	last     time.Time
}

func (s suspect) isForgotten() bool { return time.Since(s.last) > proxyMemory }
func (s suspect) isProxy() bool     { return s.requests >= proxyRequests && !s.isForgotten() }

func newProxies(config Config, log *slog.Logger) *proxies {
	var ranges []net.IPNet
	for _, prefix := range config.TrustedProxies {
		ranges = append(ranges, net.IPNet{IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen())})
	}
	// The header is read from the right, only as far as our own proxies vouch for it. A client inside their network is the last hop.
	rightmost := realclientip.NewChainStrategy(realclientip.Must(realclientip.NewRightmostTrustedRangeStrategy(forwardedFor, ranges)), hop(1))
	return &proxies{trusted: config.TrustedProxies, hops: config.TrustedHops, rightmost: rightmost, log: log, suspects: map[netip.Addr]suspect{}}
}

// hop reads the address that is so many from the header's right end.
func hop(number int) realclientip.Strategy {
	return realclientip.Must(realclientip.NewRightmostTrustedCountStrategy(forwardedFor, number))
}

func (p *proxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p.trusted, func(network netip.Prefix) bool { return network.Contains(address) })
}

// callerOf gives a caller with no more than an address.
func (p *proxies) callerOf(r *http.Request) Caller {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return Caller{Address: r.RemoteAddr}
	}
	address := peer.Addr().Unmap()
	if p.trusts(address) {
		return Caller{Address: NetworkOf(p.clientBehind(address, r.Header))}
	}
	return Caller{Address: NetworkOf(address), behindUnnamedProxy: p.watch(address, r.Header)}
}

func (p *proxies) clientBehind(address netip.Addr, header http.Header) netip.Addr {
	if p.hops == 0 {
		if client, err := netip.ParseAddr(p.rightmost.ClientIP(header, "")); err == nil {
			return client.Unmap()
		}
	}
	for number := 1; number <= p.hops && p.trusts(address); number++ {
		earlier, err := netip.ParseAddr(hop(number).ClientIP(header, ""))
		if err != nil {
			break
		}
		address = earlier.Unmap()
	}
	return address
}

// NetworkOf is what limits count an address under.
func NetworkOf(address netip.Addr) string {
	if address.Is6() {
		// One household holds a whole /64.
		network, _ := address.Prefix(64)
		return network.String()
	}
	return address.String()
}

// watch says whether a peer that is not trusted is a proxy all the same. Anyone can send the headers,
// so they count only from an address that is not public.
func (p *proxies) watch(peer netip.Addr, header http.Header) bool {
	if !peer.IsLoopback() && !peer.IsPrivate() && !peer.IsLinkLocalUnicast() && !sharedSpace.Contains(peer) {
		return false
	}
	forwards := header.Get(forwardedFor) != "" || header.Get("Forwarded") != "" || header.Get("X-Real-IP") != ""
	p.mu.Lock()
	defer p.mu.Unlock()
	seen := p.suspects[peer]
	if !forwards {
		return seen.isProxy()
	}
	if seen.isForgotten() {
		seen = suspect{}
		p.makeRoom()
	}
	seen = suspect{seen.requests + 1, time.Now()}
	p.suspects[peer] = seen
	if seen.requests == proxyRequests {
		p.log.Error("a proxy forwards requests, and is not believed: all its callers share one address's limits, "+
			"get no network flag, and max_per_network is refused; have it send X-Forwarded-For, and name it",
			"set", "--trusted-proxies="+peer.WithZone("").String())
	}
	return seen.isProxy()
}

// makeRoom forgets any one peer, if there are too many. A proxy is soon noticed again.
func (p *proxies) makeRoom() {
	for peer := range p.suspects {
		if len(p.suspects) < maxSuspects {
			return
		}
		delete(p.suspects, peer)
	}
}

// SeesUnnamedProxy says that some callers come through a proxy that the operator has not named, so
// that their networks cannot be told apart.
func (g *Gateway) SeesUnnamedProxy() bool {
	g.proxies.mu.Lock()
	defer g.proxies.mu.Unlock()
	for _, seen := range g.proxies.suspects {
		if seen.isProxy() {
			return true
		}
	}
	return false
}
