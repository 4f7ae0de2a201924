package gatewayrole

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"hellapagos/internal/app"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/tournament/roster"
)

// HTTPFlags are the gateway's.
type HTTPFlags struct {
	Listen         string   `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Serve players on this address (default ${default})."`
	PublicURL      string   `name:"public-url" placeholder:"URL" help:"The address that people use, such as https://play.example."`
	CDNURL         string   `name:"cdn-url" placeholder:"URL" help:"Have channels, embeds and overlays read from this cache of the site, and hold no connection. It may be the site's own address."`
	SiteName       string   `default:"Hellapagos" placeholder:"NAME" help:"The site's name, on its About page."`
	Contact        string   `placeholder:"TEXT" help:"How to reach the site's owner, on its About page: an email address, a link or a line of text."`
	TokenKey       []string `placeholder:"KEY" help:"Keys of 32 or more characters. The first signs tokens, and all verify them."`
	RateLimit      bool     `default:"true" help:"Limit each player's and address's requests. Use --rate-limit=false for load tests."`
	TrustedProxies []string `placeholder:"CIDR" help:"Believe X-Forwarded-For from these addresses or networks."`
	TrustedHops    int      `placeholder:"COUNT" help:"Believe at most this many of those proxies in a row, so that a client on their network cannot pass for one."`
	AllowedOrigins []string `placeholder:"ORIGIN" help:"Other sites whose pages may call the API, or * for all."`
	MaxConnections int      `default:"50000" help:"The most sockets and event streams open at once."`
	MaxRosterMB    int      `name:"max-roster-mb" placeholder:"MB" help:"Lower the largest roster file from 64 MB, to what a proxy passes."`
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
	if f.MaxRosterMB < 0 || f.MaxRosterMB > roster.MaxBytes>>20 {
		return config, fmt.Errorf("--max-roster-mb is 1 to %d, not %d", roster.MaxBytes>>20, f.MaxRosterMB)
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
	proxies, err := app.ParseNetworks("--trusted-proxies", f.TrustedProxies)
	config.TrustedProxies = proxies
	return config, err
}

// cdn is the origin of --cdn-url, or empty.
func (f HTTPFlags) cdn(publicURL string) (string, error) {
	if f.CDNURL == "" {
		return "", nil
	}
	origin, err := originOf(f.CDNURL)
	if err != nil {
		return "", fmt.Errorf("--cdn-url: %w", err)
	}
	if strings.HasPrefix(origin, "http:") && (f.HTTPS || strings.HasPrefix(publicURL, "https:")) {
		return "", fmt.Errorf("--cdn-url: the pages of an HTTPS site cannot read from %s, which is plain HTTP", origin)
	}
	return origin, nil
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
