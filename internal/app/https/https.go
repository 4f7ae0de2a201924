// Package https lets serve speak TLS and HTTP/2, with a certificate that is fetched or given.
package https

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"golang.org/x/net/idna"

	"hellapagos/internal/app"
)

// Flags choose where the certificate comes from.
type Flags struct {
	Domains        []string `name:"tls-domain" placeholder:"NAME" help:"Fetch and renew a certificate for this name, and accept the authority's terms. Unless --listen is given, serve on ports 443 and 80."`
	ACMEURL        string   `name:"acme-url" default:"https://acme-v02.api.letsencrypt.org/directory" placeholder:"URL" help:"The directory of the authority that --tls-domain asks (default Let's Encrypt)."`
	CertFile       string   `name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this certificate chain, which is read again when it changes."`
	KeyFile        string   `name:"tls-key" placeholder:"FILE" help:"That certificate's key."`
	RedirectListen string   `placeholder:"HOST:PORT" help:"With HTTPS, send plain HTTP on this address to the site."`
}

// On reports whether any flag asks for HTTPS.
func (f Flags) On() bool { return len(f.Domains) > 0 || f.CertFile != "" || f.KeyFile != "" }

// Check names what is wrong with the flags.
func (f Flags) Check() error {
	switch {
	case len(f.Domains) > 0 && f.CertFile+f.KeyFile != "":
		return errors.New("give either --tls-domain, or --tls-cert and --tls-key")
	case (f.CertFile == "") != (f.KeyFile == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case f.RedirectListen != "" && !f.On():
		return errors.New("--redirect-listen needs HTTPS: give --tls-domain, or --tls-cert and --tls-key")
	}
	_, err := f.domains()
	return err
}

// domains gives the names as a certificate spells them.
func (f Flags) domains() ([]string, error) {
	var domains []string
	for _, given := range f.Domains {
		domain, err := idna.Lookup.ToASCII(strings.TrimSuffix(strings.TrimSpace(given), "."))
		if err != nil || domain == "" {
			return nil, fmt.Errorf("--tls-domain: %q is no bare name such as play.example", given)
		}
		domains = append(domains, domain)
	}
	return domains, nil
}

// PublicURL is the site's address if the flags tell it, or else empty.
func (f Flags) PublicURL(listener net.Listener) string {
	domains, _ := f.domains()
	if len(domains) == 0 {
		return ""
	}
	return siteAt(domains[0], portOf(listener))
}

// Secure wraps the players' listener in TLS. Fetched certificates are kept under the data folder.
// Plain HTTP is sent to publicURL or, if that is empty, to the host that it asked for.
func (f Flags) Secure(p *app.Process, listener net.Listener, data, publicURL string) (net.Listener, error) {
	var source certificateSource
	var err error
	if f.CertFile != "" {
		source, err = openGiven(f.CertFile, f.KeyFile, p.Telemetry.Log)
	} else {
		source, err = f.startFetching(p, listener, data)
	}
	if err != nil {
		return nil, err
	}
	if f.RedirectListen != "" {
		plain, err := p.Listen("--redirect-listen", f.RedirectListen)
		if err != nil {
			return nil, err
		}
		p.ServeBeside(plain, redirect(publicURL, portOf(listener)))
	}
	return tls.NewListener(listener, &tls.Config{
		GetCertificate: source.GetCertificate, NextProtos: []string{"h2", "http/1.1", challengeProtocol},
	}), nil
}

type certificateSource interface {
	GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error)
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }
