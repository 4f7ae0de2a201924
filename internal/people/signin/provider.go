package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

const (
	// returnPath is the page to which the provider sends the browser back.
	returnPath      = "/sign-in/return"
	providerTimeout = 10 * time.Second
)

// ProviderConfig is the operator's OpenID Connect provider. With no issuer there is none.
type ProviderConfig struct {
	Issuer, ClientID, ClientSecret string
	// Name is what the pages call it. It defaults to the issuer's host.
	Name string
}

func (c ProviderConfig) name() string {
	issuer, err := url.Parse(c.Issuer)
	if err != nil {
		return ""
	}
	return cmp.Or(c.Name, issuer.Hostname())
}

// provider is discovered at its first use, so that the site starts and plays while it is down.
type provider struct {
	ProviderConfig
	client     *http.Client
	discovered atomic.Pointer[discovery]
}

func newProvider(config ProviderConfig) *provider {
	if config.Issuer == "" {
		return nil
	}
	return &provider{ProviderConfig: config, client: &http.Client{Timeout: providerTimeout}}
}

var (
	errNoProvider      = protocol.Refuse(protocol.NotFound, "this site has no sign-in provider")
	errProviderDown    = protocol.Because("provider_down").Refuse(protocol.Unavailable, "the sign-in provider does not answer")
	errProviderRefused = protocol.Because("provider_refused").Refuse(protocol.Forbidden, "the provider's answer does not hold; begin again")
	errUnknownSubject  = protocol.Because("unknown_subject").Refuse(protocol.Forbidden, "no player is kept with this account at the provider")
)

func (p *provider) flow(found *discovery, begun ceremony) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: found.Endpoint(),
		RedirectURL: begun.Origin + returnPath, Scopes: []string{oidc.ScopeOpenID},
	}
}

// exchange trades the provider's code for its tokens. Left to itself, the library sends a refused code
// again, with the secret in another place. Here that happens only if it was the client that was refused.
func (p *provider) exchange(ctx context.Context, found *discovery, begun ceremony, code string) (tokens *oauth2.Token, err error) {
	flow := p.flow(found, begun)
	for _, flow.Endpoint.AuthStyle = range found.authStyles(p.ClientSecret != "") {
		tokens, err = flow.Exchange(ctx, code, oauth2.VerifierOption(begun.Verifier))
		if err == nil {
			found.accepted.Store(int64(flow.Endpoint.AuthStyle))
		}
		refused, ok := errors.AsType[*oauth2.RetrieveError](err)
		if !ok {
			break
		}
		// The provider's own words may quote the code.
		err = fmt.Errorf("the provider answered %s, %q", refused.Response.Status, refused.ErrorCode)
		if refused.ErrorCode != "invalid_client" {
			break
		}
	}
	return tokens, err
}

// identify gives who has signed in at the provider.
func (p *provider) identify(ctx context.Context, found *discovery, begun ceremony, code string) (issuer, subject string, err error) {
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := p.exchange(ctx, found, begun, code)
	if err != nil {
		return "", "", err
	}
	signed, _ := tokens.Extra("id_token").(string)
	byTenant := strings.Contains(found.Issuer, anyTenant)
	identity, err := found.Verifier(&oidc.Config{ClientID: p.ClientID, SkipIssuerCheck: byTenant}).Verify(ctx, signed)
	if err != nil {
		return "", "", err
	}
	var claims struct {
		Party  string `json:"azp"`
		Tenant string `json:"tid"`
	}
	err = identity.Claims(&claims)
	issuer = found.issuerFor(claims.Tenant)
	switch {
	case err != nil:
	case byTenant && (claims.Tenant == "" || identity.Issuer != issuer):
		err = errors.New("the ID token's issuer is not its tenant's")
	case identity.Nonce != begun.Nonce:
		err = errors.New("the ID token has another nonce")
	case claims.Party != "" && claims.Party != p.ClientID:
		err = errors.New("the ID token was issued to another client")
	case identity.Subject == "":
		err = errors.New("the ID token has no subject")
	}
	return issuer, identity.Subject, err
}

// ProviderPrompt sends a browser to the provider.
type ProviderPrompt struct {
	Ceremony string `json:"ceremony" doc:"Keep it in the browser, and send it back with the provider's answer within 10 minutes"`
	URL      string `json:"url" doc:"The provider's page, which leads back to /sign-in/return with code and state"`
}

type providerAnswer struct {
	Body struct {
		Ceremony string `json:"ceremony" maxLength:"100"`
		Code     string `json:"code"`
		State    string `json:"state"`
	}
}

func (r *routes) mountProvider() {
	gateway.Handle(r.gateway, gateway.Route{
		Name: "begin-adding-provider", Method: http.MethodPost, Path: "/v1/me/provider/begin", SignedIn: true,
		Summary: "Get the provider's page, to keep the caller with an account there",
	}, r.promptForProvider)
	gateway.Handle(r.gateway, gateway.Route{
		Name: "add-provider", Method: http.MethodPost, Path: "/v1/me/provider", Status: http.StatusCreated, SignedIn: true,
		Summary: "Add the account that the provider's answer stands for",
	}, func(ctx context.Context, caller gateway.Caller, in *providerAnswer) (*gateway.Reply[Method], error) {
		added, err := r.proveByProvider(ctx, caller, in)
		if err != nil {
			return nil, err
		}
		return gateway.Answer(r.add(ctx, added))
	})
	gateway.Handle(r.gateway, gateway.Route{
		Name: "begin-sign-in-by-provider", Method: http.MethodPost, Path: "/v1/sign-in/provider/begin", AnyToken: true,
		Summary: "Get the provider's page, to sign in there",
	}, r.promptForProvider)
	gateway.Handle(r.gateway, gateway.Route{
		Name: "sign-in-by-provider", Method: http.MethodPost, Path: "/v1/sign-in/provider", AnyToken: true,
		Summary: "Sign in with the provider's answer",
	}, func(ctx context.Context, caller gateway.Caller, in *providerAnswer) (*identityReply, error) {
		shown, err := r.proveByProvider(ctx, caller, in)
		if err != nil {
			return nil, err
		}
		found, err := r.holderOf(ctx, shown, errUnknownSubject)
		if err != nil {
			return nil, err
		}
		return r.admit(found.Account)
	})
}

func (r *routes) promptForProvider(ctx context.Context, caller gateway.Caller, in *struct{ gateway.Visit }) (*gateway.Reply[ProviderPrompt], error) {
	begun, err := r.newCeremony(Provider, caller, in.Visit)
	if err != nil {
		return nil, err
	}
	found, err := r.discover(ctx)
	if err != nil {
		return nil, err
	}
	begun.State, begun.Nonce, begun.Verifier = rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	page := r.provider.flow(found, begun).AuthCodeURL(begun.State, oidc.Nonce(begun.Nonce), oauth2.S256ChallengeOption(begun.Verifier))
	ticket, err := beginQuery.Ask(ctx, r.gateway.Bus, begun)
	return gateway.Answer(ProviderPrompt{ticket.Code, page}, err)
}

func (r *routes) proveByProvider(ctx context.Context, caller gateway.Caller, in *providerAnswer) (proof, error) {
	found, err := r.discover(ctx)
	if err != nil {
		return proof{}, err
	}
	begun, err := r.takeCeremony(ctx, Provider, caller, in.Body.Ceremony)
	if err != nil {
		return proof{}, err
	}
	if in.Body.State != begun.State {
		return proof{}, errNoCeremony
	}
	issuer, subject, err := r.provider.identify(ctx, found, begun, in.Body.Code)
	if err != nil {
		r.gateway.Telemetry.Log.WarnContext(ctx, "a sign-in through the provider was refused", "error", err)
		return proof{}, errProviderRefused
	}
	return proof{Player: caller.ID, Kind: Provider, Digest: digestOf(Provider, issuer, subject)}, nil
}
