package app_test

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/gatewayrole"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

const siteOrigin = "https://play.example"

// subject is someone at the provider. spoil, if set, changes their ID token.
type subject struct {
	id    string
	spoil func(*mockoidc.IDTokenClaims)
}

// tenantSubject is someone at a provider that serves many tenants.
type tenantSubject struct {
	subject
	tenant, issuer string
}

func (s tenantSubject) Claims(_ []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims.Issuer = s.issuer
	return struct {
		*mockoidc.IDTokenClaims
		Tenant string `json:"tid"`
	}{claims, s.tenant}, nil
}

func (s subject) ID() string                      { return s.id }
func (subject) Userinfo([]string) ([]byte, error) { return []byte("{}"), nil }

func (s subject) Claims(_ []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	if s.spoil != nil {
		s.spoil(claims)
	}
	return claims, nil
}

type localProvider struct {
	*mockoidc.MockOIDC
	t *testing.T
}

func runProvider(t *testing.T, middleware ...func(http.Handler) http.Handler) localProvider {
	t.Helper()
	mock, err := mockoidc.NewServer(nil)
	require.NoError(t, err)
	for _, wrap := range middleware {
		require.NoError(t, mock.AddMiddleware(wrap))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, mock.Start(listener, nil))
	t.Cleanup(func() { _ = mock.Shutdown() })
	return localProvider{mock, t}
}

func (p localProvider) startSite(issuer string) *apptest.Server {
	return apptest.Start(p.t, func(flags *standalone.Serve) {
		flags.PublicURL = siteOrigin
		flags.OIDCFlags = gatewayrole.OIDCFlags{OIDCIssuer: issuer, OIDCClientID: p.ClientID, OIDCClientSecret: p.ClientSecret}
	})
}

func startWithProvider(t *testing.T) (*apptest.Server, localProvider) {
	t.Helper()
	provider := runProvider(t)
	return provider.startSite(provider.Issuer()), provider
}

// answer goes to the provider's page as a browser does, and gives the body that the page then sends.
func (p localProvider) answer(browser *apptest.Client, route string, who mockoidc.User) object {
	var prompt signin.ProviderPrompt
	browser.Post(route+"/begin", nil).OK().Into(&prompt)
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, prompt.URL, nil)
	require.NoError(p.t, err)
	asked := request.URL.Query()
	assert.Equal(p.t, []string{"S256", "openid", siteOrigin + "/sign-in/return"}, []string{asked.Get("code_challenge_method"), asked.Get("scope"), asked.Get("redirect_uri")})
	p.QueueUser(who)
	reply, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(p.t, err)
	defer reply.Body.Close()
	back, err := url.Parse(reply.Header.Get("Location"))
	require.NoError(p.t, err)
	return object{"ceremony": prompt.Ceremony, "code": back.Query().Get("code"), "state": back.Query().Get("state")}
}

func (p localProvider) visit(browser *apptest.Client, route string, who mockoidc.User) apptest.Response {
	return browser.Post(route, p.answer(browser, route, who))
}

func TestAProvidersSignInIsRefusedIfReplayedExpiredOrMeantForAnother(t *testing.T) {
	t.Parallel()
	const add, signIn = "/v1/me/provider", "/v1/sign-in/provider"
	server, provider := startWithProvider(t)
	sara, omid, stranger, own := server.SignUp("Sara"), server.SignUp("Omid"), server.Spectator(), subject{id: "sara"}
	var offer signin.Offer
	stranger.Get("/v1/sign-in").OK().Into(&offer)
	assert.Equal(t, "127.0.0.1", offer.Provider)
	provider.visit(sara, add, own).Expect(http.StatusCreated)
	assert.Equal(t, "sign_in_taken", reasonOf(provider.visit(omid, add, own).Expect(http.StatusConflict)))
	assert.Empty(t, methodsOf(omid))

	used := provider.answer(stranger, signIn, own)
	signedInAs(t, server, sara, stranger.Post(signIn, used))
	assert.Equal(t, "sign_in_expired", reasonOf(stranger.Post(signIn, used)), "replayed")

	for name, spoil := range map[string]func(*mockoidc.IDTokenClaims){
		"another audience": func(claims *mockoidc.IDTokenClaims) { claims.Audience = []string{"another-site"} },
		"another issuer":   func(claims *mockoidc.IDTokenClaims) { claims.Issuer = "https://other.example" },
		"another nonce":    func(claims *mockoidc.IDTokenClaims) { claims.Nonce = "earlier" },
		"expired": func(claims *mockoidc.IDTokenClaims) {
			claims.ExpiresAt = jwt.NewNumericDate(time.Now().Add(-time.Minute))
		},
	} {
		assert.Equal(t, "provider_refused", reasonOf(provider.visit(stranger, signIn, subject{"sara", spoil}).Expect(http.StatusForbidden)), name)
	}
	for field, reason := range map[string]string{"state": "sign_in_expired", "code": "provider_refused"} {
		mixed := provider.answer(stranger, signIn, subject{id: "another"})
		mixed[field] = provider.answer(stranger, signIn, own)[field]
		assert.Equal(t, reason, reasonOf(stranger.Post(signIn, mixed)), "another browser's %s", field)
	}
	assert.Equal(t, "sign_in_expired", reasonOf(omid.Post(add, provider.answer(sara, add, subject{id: "new"}))), "begun by another player")

	late := provider.answer(stranger, signIn, own)
	editStored(t, server, "ceremony", func(ticket object) { ticket["expires_at"] = time.Now() })
	assert.Equal(t, "sign_in_expired", reasonOf(stranger.Post(signIn, late)))

	server.Moderate(sanction.Ban, sara)
	provider.visit(stranger, signIn, own).Refused(http.StatusForbidden, protocol.Banned)
}

func TestARefusedCodeIsSentOnceAndItsCauseIsLogged(t *testing.T) {
	t.Parallel()
	var exchanges atomic.Int64
	provider := runProvider(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == mockoidc.TokenEndpoint {
				exchanges.Add(1)
			}
			next.ServeHTTP(w, r)
		})
	})
	server := provider.startSite(provider.Issuer())
	answer := provider.answer(server.Spectator(), "/v1/sign-in/provider", subject{id: "sara"})
	answer["code"] = "wrong"
	assert.Equal(t, "provider_refused", reasonOf(server.Spectator().Post("/v1/sign-in/provider", answer)))
	assert.EqualValues(t, 1, exchanges.Load())
	assert.Contains(t, server.Logs.String(), "invalid_grant")
}

func TestAProviderThatHoldsTheClientToBasicAuthenticationSignsIn(t *testing.T) {
	t.Parallel()
	provider := runProvider(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			id, secret, basic := r.BasicAuth()
			if r.URL.Path == mockoidc.TokenEndpoint && !basic {
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(http.StatusUnauthorized)
				_ = json.NewEncoder(w).Encode(object{"error": "invalid_client"})
				return
			}
			if basic && r.ParseForm() == nil {
				r.Form["client_id"], r.Form["client_secret"] = []string{id}, []string{secret}
			}
			next.ServeHTTP(w, r)
		})
	})
	provider.visit(provider.startSite(provider.Issuer()).SignUp("Sara"), "/v1/me/provider", subject{id: "sara"}).Expect(http.StatusCreated)
}

func TestEntrasCommonIssuerSignsInEachTenantsOwnUsers(t *testing.T) {
	t.Parallel()
	const signIn = "/v1/sign-in/provider"
	provider := runProvider(t)
	entra := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tenant := "{tenantid}"
		if r.URL.Path == "/club.example/v2.0/.well-known/openid-configuration" {
			tenant = "club"
		}
		_ = json.NewEncoder(w).Encode(object{
			"issuer": "http://" + r.Host + "/" + tenant + "/v2.0", "authorization_endpoint": provider.AuthorizationEndpoint(),
			"token_endpoint": provider.TokenEndpoint(), "jwks_uri": provider.JWKSEndpoint(),
			"token_endpoint_auth_methods_supported": []string{"client_secret_post", "private_key_jwt", "client_secret_basic"},
		})
	}))
	defer entra.Close()
	of := func(tenant, issuer string) tenantSubject {
		return tenantSubject{subject{id: "sara"}, tenant, entra.URL + "/" + issuer + "/v2.0"}
	}
	server := provider.startSite(entra.URL + "/common/v2.0")
	sara, stranger := server.SignUp("Sara"), server.Spectator()
	provider.visit(sara, "/v1/me/provider", of("club", "club")).Expect(http.StatusCreated)
	signedInAs(t, server, sara, provider.visit(stranger, signIn, of("club", "club")))
	assert.Equal(t, "unknown_subject", reasonOf(provider.visit(stranger, signIn, of("other", "other"))))
	assert.Equal(t, "provider_refused", reasonOf(provider.visit(stranger, signIn, of("other", "club"))))

	server.Flags.OIDCIssuer = entra.URL + "/club.example/v2.0"
	server.Restart()
	assert.Equal(t, "provider_misnamed", reasonOf(stranger.Post(signIn+"/begin", nil).Expect(http.StatusConflict)))
	assert.Contains(t, server.Logs.String(), "--oidc-issuer="+entra.URL+"/club/v2.0")
}
