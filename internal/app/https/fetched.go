package https

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"github.com/caddyserver/certmagic"
	"go.uber.org/zap"

	"hellapagos/internal/app"
)

const (
	// challengeProtocol is how the authority checks that the name is ours, on the players' own port.
	challengeProtocol = "acme-tls/1"
	// expiryCheckInterval is short so that an authority may issue certificates of any lifetime. A check only reads memory.
	expiryCheckInterval = 5 * time.Second
)

// startFetching returns at once: the authority can check the name only while the listener is served.
func (f Flags) startFetching(p *app.Process, listener net.Listener, data string) (certificateSource, error) {
	domains, err := f.domains()
	if err != nil {
		return nil, err
	}
	cache, config := f.newManager(domains[0], listener, data, p.Telemetry.Log)
	p.OnStop(cache.Stop)
	ctx, stop := context.WithCancel(context.Background())
	p.OnStop(stop)
	if err := config.ManageAsync(ctx, domains); err != nil {
		return nil, fmt.Errorf("--tls-domain: %w", err)
	}
	return config, nil
}

func (f Flags) newManager(defaultName string, listener net.Listener, data string, log *slog.Logger) (*certmagic.Cache, *certmagic.Config) {
	var config *certmagic.Config
	cache := certmagic.NewCache(certmagic.CacheOptions{
		GetConfigForCert:   func(certmagic.Certificate) (*certmagic.Config, error) { return config, nil },
		RenewCheckInterval: expiryCheckInterval, Logger: zap.NewNop(),
	})
	config = certmagic.New(cache, certmagic.Config{
		Storage:           &pacedStorage{FileStorage: &certmagic.FileStorage{Path: filepath.Join(data, "tls")}},
		DefaultServerName: defaultName, OnEvent: logEvents(log), Logger: zap.NewNop(),
	})
	host, _, _ := net.SplitHostPort(listener.Addr().String())
	config.Issuers = []certmagic.Issuer{certmagic.NewACMEIssuer(config, certmagic.ACMEIssuer{
		CA: f.ACMEURL, Agreed: true, DisableHTTPChallenge: true,
		ListenHost: host, AltTLSALPNPort: portOf(listener), Logger: zap.NewNop(),
	})}
	return cache, config
}

func logEvents(log *slog.Logger) func(context.Context, string, map[string]any) error {
	return func(_ context.Context, event string, data map[string]any) error {
		switch event {
		case "cert_obtained":
			log.Info("got a certificate", "domain", data["identifier"], "renewal", data["renewal"])
		case "cert_failed":
			log.Error("got no certificate, and will try again", "domain", data["identifier"], "error", data["error"])
		}
		return nil
	}
}
