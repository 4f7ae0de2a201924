//go:build unix

package rig

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

const (
	authorityFile   = "ca.crt"
	certificateFile = "tls.crt"
	keyFile         = "tls.key"
)

// writeCertificates makes an authority, whose key is thrown away, and one certificate for loopback
// that both ends of a connection use.
func writeCertificates(dir string) error {
	authorityPublic, authorityKey, _ := ed25519.GenerateKey(nil)
	public, key, _ := ed25519.GenerateKey(nil)
	from, until := time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "local cluster"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: loopback}, NotBefore: from, NotAfter: until, IPAddresses: []net.IP{net.ParseIP(loopback)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	var failure error
	writer := func(name, kind string) func([]byte, error) {
		return func(der []byte, err error) {
			failure = errors.Join(failure, err, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		}
	}
	writer(authorityFile, "CERTIFICATE")(x509.CreateCertificate(rand.Reader, authority, authority, authorityPublic, authorityKey))
	writer(certificateFile, "CERTIFICATE")(x509.CreateCertificate(rand.Reader, leaf, authority, public, authorityKey))
	writer(keyFile, "PRIVATE KEY")(x509.MarshalPKCS8PrivateKey(key))
	return failure
}
