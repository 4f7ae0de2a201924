package app_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/standalone"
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

func startWithProvider(t *testing.T) (*apptest.Server, localProvider) {
	t.Helper()
	mock, err := mockoidc.Run()
	require.NoError(t, err)
	t.Cleanup(func() { _ = mock.Shutdown() })
	return apptest.Start(t, func(flags *standalone.Serve) {
		flags.PublicURL = siteOrigin
		flags.OIDCFlags = app.OIDCFlags{OIDCIssuer: mock.Issuer(), OIDCClientID: mock.ClientID, OIDCClientSecret: mock.ClientSecret}
	}), localProvider{mock, t}
}

// answer goes to the provider's page as a browser does, and gives the body that the page then sends.
func (p localProvider) answer(browser *apptest.Client, route string, who subject) object {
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

func (p localProvider) visit(browser *apptest.Client, route string, who subject) apptest.Response {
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

	require.NoError(t, server.Players.Ban(t.Context(), sara.ID, time.Time{}, ""))
	provider.visit(stranger, signIn, own).Refused(http.StatusForbidden, protocol.Banned)
}
