package https

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

const rereadAfter = time.Second

// given is a certificate in the operator's own files.
type given struct {
	certFile, keyFile string
	log               *slog.Logger

	mu          sync.Mutex
	certificate *tls.Certificate
	readAt      time.Time
	unreadable  bool
}

func openGiven(certFile, keyFile string, log *slog.Logger) (*given, error) {
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert %s with --tls-key %s: %w", certFile, keyFile, err)
	}
	return &given{certFile: certFile, keyFile: keyFile, log: log, certificate: &certificate, readAt: time.Now()}, nil
}

// GetCertificate keeps the last good pair while the files don't match, as a renewal writes one before the other.
func (g *given) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.readAt) < rereadAfter {
		return g.certificate, nil
	}
	certificate, err := tls.LoadX509KeyPair(g.certFile, g.keyFile)
	if err == nil {
		g.certificate = &certificate
	} else if !g.unreadable {
		g.log.Warn("keeping the last certificate, as the new one cannot be read", "file", g.certFile, "error", err)
	}
	g.readAt, g.unreadable = time.Now(), err != nil
	return g.certificate, nil
}
