//go:build system

package deploy_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/require"
)

// authority signs certificates for the chart's NATS nodes, and for the addresses that newHost gives.
type authority struct {
	t           *testing.T
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

func newAuthority(t *testing.T) authority {
	a := authority{t: t, key: newKey(t)}
	template := validNow("authority")
	template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, template, template, &a.key.PublicKey, a.key)
	require.NoError(t, err)
	a.certificate, err = x509.ParseCertificate(der)
	require.NoError(t, err)
	return a
}

// issue gives the files of a TLS Secret.
func (a authority) issue(serial int64) map[string]string {
	template, key := validNow("server"), newKey(a.t)
	template.SerialNumber = big.NewInt(serial)
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	template.DNSNames = []string{"*." + release + "-nats." + namespace + ".svc"}
	for n := range maxHosts {
		template.IPAddresses = append(template.IPAddresses, net.ParseIP(host(n+1)))
	}
	der, err := x509.CreateCertificate(rand.Reader, template, a.certificate, &key.PublicKey, a.key)
	require.NoError(a.t, err)
	keyDER, err := x509.MarshalECPrivateKey(key)
	require.NoError(a.t, err)
	return map[string]string{
		"tls.crt": asPEM("CERTIFICATE", der), "tls.key": asPEM("EC PRIVATE KEY", keyDER), "ca.crt": asPEM("CERTIFICATE", a.certificate.Raw),
	}
}

func (a authority) trusted() *tls.Config {
	roots := x509.NewCertPool()
	roots.AddCert(a.certificate)
	return &tls.Config{RootCAs: roots}
}

// checkNATSServes says whether the node at an address shows the certificate with this serial number.
func (a authority) checkNATSServes(address string, serial int64) error {
	var shown int64
	config := a.trusted()
	config.VerifyConnection = func(state tls.ConnectionState) error {
		shown = state.PeerCertificates[0].SerialNumber.Int64()
		return nil
	}
	// With no password the node refuses us, but only after the handshake.
	_, err := nats.Connect("nats://"+address, nats.Secure(config))
	if shown != serial {
		return fmt.Errorf("%s shows certificate %d, not %d: %w", address, shown, serial, err)
	}
	return nil
}

func validNow(name string) *x509.Certificate {
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(3 * time.Hour)}
}

func newKey(t *testing.T) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return key
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
