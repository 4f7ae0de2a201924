package https

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"log/slog"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/caddyserver/certmagic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const domain = "play.example"

// storeCertificate stores one whose renewal information is due to be asked for again.
func storeCertificate(t *testing.T, config *certmagic.Config) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	now := time.Now()
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{domain}, AuthorityKeyId: []byte{1}, NotBefore: now, NotAfter: now.AddDate(0, 0, 90),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	keyFile, err := certmagic.PEMEncodePrivateKey(key)
	require.NoError(t, err)
	type object = map[string]any
	about, err := json.Marshal(object{"sans": []string{domain}, "issuer_data": object{"renewal_info": object{
		"suggestedWindow": object{"start": now.AddDate(0, 0, 60), "end": now.AddDate(0, 0, 62)},
		"_selectedTime":   now.AddDate(0, 0, 61), "_retryAfter": now, "_uniqueIdentifier": "one",
	}}})
	require.NoError(t, err)
	issuer, keys := config.Issuers[0].IssuerKey(), certmagic.StorageKeys
	for name, content := range map[string][]byte{
		keys.SiteCert(issuer, domain):       pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}),
		keys.SitePrivateKey(issuer, domain): keyFile, keys.SiteMeta(issuer, domain): about,
	} {
		require.NoError(t, config.Storage.Store(t.Context(), name, content))
	}
}

func TestRenewalInformationIsNotAskedForAgainAfterA429(t *testing.T) {
	var asked atomic.Int64
	authority := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/renewal-info") {
			asked.Add(1)
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"newNonce": "%[1]s/n", "newAccount": "%[1]s/a", "newOrder": "%[1]s/o", "renewalInfo": "%[1]s/renewal-info"}`, "http://"+r.Host)
	}))
	defer authority.Close()
	cache, config := Flags{ACMEURL: authority.URL}.newManager(domain, authority.Listener, t.TempDir(), slog.New(slog.DiscardHandler))
	defer cache.Stop()
	storeCertificate(t, config)
	_, err := config.CacheManagedCertificate(t.Context(), domain)
	require.NoError(t, err)

	for range 3 {
		require.NoError(t, cache.RenewManagedCertificates(t.Context()))
	}
	assert.EqualValues(t, 3, asked.Load(), "one attempt, in which the ACME client tries three times")
}
