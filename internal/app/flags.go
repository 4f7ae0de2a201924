package app

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
)

// OpsFlags are every server's.
type OpsFlags struct {
	OpsListen string     `placeholder:"HOST:PORT" help:"Serve /healthz, /readyz, /metrics and pprof on this address. Keep it private."`
	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" help:"Log at debug, info (default), warn or error."`
}

// NATSFlags say how to reach a NATS server of the operator's own.
type NATSFlags struct {
	NATS         string `name:"nats" placeholder:"URL[,URL]" help:"The NATS servers (default nats://127.0.0.1:4222)."`
	Replicas     int    `placeholder:"COUNT" help:"Copies of each stream, at first start. Without it, 3 on a NATS cluster and 1 on a single server."`
	NATSUser     string `name:"nats-user" help:"The NATS user."`
	NATSPassword string `name:"nats-password" help:"That user's password."`
	NATSCreds    string `name:"nats-creds" placeholder:"FILE" help:"A NATS credentials file."`
	NATSCA       string `name:"nats-ca" placeholder:"FILE" help:"Trust this certificate authority for TLS to NATS."`
	NATSCert     string `name:"nats-cert" placeholder:"FILE" help:"A client certificate for NATS."`
	NATSKey      string `name:"nats-key" placeholder:"FILE" help:"That certificate's key."`
}

const (
	// defaultNATS is not the flag's default, so that a command can tell whether --nats was given.
	defaultNATS = "nats://127.0.0.1:4222"
	maxReplicas = 5
	// clusterReplicas is the fewest that go on when one is lost.
	clusterReplicas = 3
)

// Connect reaches NATS, where the connection goes by the given name.
func (f NATSFlags) Connect(name string, log *slog.Logger) (*bus.Conn, error) {
	if f.Replicas < 0 || f.Replicas > maxReplicas {
		return nil, fmt.Errorf("--replicas is 1 to %d, not %d", maxReplicas, f.Replicas)
	}
	return bus.Connect(bus.Options{
		URLs: cmp.Or(f.NATS, defaultNATS), User: f.NATSUser, Password: f.NATSPassword, CredsFile: f.NATSCreds,
		CAFile: f.NATSCA, CertFile: f.NATSCert, KeyFile: f.NATSKey, Name: name, Log: log,
	})
}

// ReplicasOn is how many copies of a new stream the connection's NATS should keep.
func (f NATSFlags) ReplicasOn(conn *bus.Conn) int {
	if conn.IsClustered() {
		return cmp.Or(f.Replicas, clusterReplicas)
	}
	return cmp.Or(f.Replicas, 1)
}

// HTTPFlags are the gateway's.
type HTTPFlags struct {
	Listen         string   `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Serve players on this address (default ${default})."`
	PublicURL      string   `name:"public-url" placeholder:"URL" help:"The address that people use, such as https://play.example."`
	SiteName       string   `default:"Hellapagos" placeholder:"NAME" help:"The site's name, on its About page."`
	Contact        string   `placeholder:"TEXT" help:"How to reach the site's owner, on its About page: an email address, a link or a line of text."`
	TokenKey       []string `placeholder:"KEY" help:"Keys of 32 or more characters. The first signs tokens, and all verify them."`
	RateLimit      bool     `default:"true" help:"Limit each player's and address's requests. Use --rate-limit=false for load tests."`
	TrustedProxies []string `placeholder:"CIDR" help:"Believe X-Forwarded-For from these addresses or networks."`
	TrustedHops    int      `placeholder:"COUNT" help:"Believe at most this many of those proxies in a row, so that a client on their network cannot pass for one."`
	AllowedOrigins []string `placeholder:"ORIGIN" help:"Other sites whose pages may call the API, or * for all."`
	MaxConnections int      `default:"50000" help:"The most sockets and event streams open at once."`
	// HTTPS says that the listener speaks TLS.
	HTTPS bool `kong:"-"`
	OIDCFlags
}

func (f HTTPFlags) scheme() string {
	if f.HTTPS {
		return "https"
	}
	return "http"
}

func (f HTTPFlags) config() (gateway.Config, error) {
	config := gateway.Config{RateLimit: f.RateLimit, TrustedHops: f.TrustedHops, AllowedOrigins: f.AllowedOrigins, MaxConnections: f.MaxConnections}
	if f.MaxConnections < 1 {
		return config, fmt.Errorf("--max-connections is 1 or more, not %d", f.MaxConnections)
	}
	if f.TrustedHops < 0 || f.TrustedHops > 0 && len(f.TrustedProxies) == 0 {
		return config, fmt.Errorf("--trusted-hops is 1 or more, and needs --trusted-proxies; it is %d", f.TrustedHops)
	}
	if f.PublicURL != "" {
		origin, err := originOf(f.PublicURL)
		if err != nil {
			return config, fmt.Errorf("--public-url: %w", err)
		}
		config.PublicURL = origin
	}
	for _, proxy := range f.TrustedProxies {
		proxy = strings.TrimSpace(proxy)
		network, err := netip.ParsePrefix(proxy)
		if address, notOne := netip.ParseAddr(proxy); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return config, fmt.Errorf("--trusted-proxies: %q is no address or CIDR network", proxy)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	return config, nil
}

// originOf writes a site's address as a browser does in its Origin header.
func originOf(address string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return "", fmt.Errorf("%q is no address such as https://play.example", address)
	}
	if parsed.User != nil || strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment != "" {
		return "", fmt.Errorf("%q has more than a host and a port, and the site must be at the root of its host", address)
	}
	host, err := idna.ToASCII(strings.ToLower(parsed.Host))
	if err != nil {
		return "", fmt.Errorf("%q has no valid host: %w", address, err)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(host, defaultPort), nil
}
