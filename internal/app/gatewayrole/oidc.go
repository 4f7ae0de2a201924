package gatewayrole

import (
	"errors"
	"fmt"
	"net/url"

	"hellapagos/internal/people/signin"
)

// OIDCFlags set up sign-in through an OpenID Connect provider.
type OIDCFlags struct {
	OIDCIssuer       string `name:"oidc-issuer" placeholder:"URL" help:"Let players sign in through this OpenID Connect provider. Register the redirect URI PUBLIC-URL/sign-in/return there."`
	OIDCClientID     string `name:"oidc-client-id" placeholder:"ID" help:"This site's client ID at the provider."`
	OIDCClientSecret string `name:"oidc-client-secret" placeholder:"SECRET" help:"That client's secret, if it has one."`
	OIDCName         string `name:"oidc-name" placeholder:"NAME" help:"What the pages call the provider (default: its host)."`
}

func (f OIDCFlags) provider() (signin.ProviderConfig, error) {
	config := signin.ProviderConfig{Issuer: f.OIDCIssuer, ClientID: f.OIDCClientID, ClientSecret: f.OIDCClientSecret, Name: f.OIDCName}
	if f == (OIDCFlags{}) {
		return config, nil
	}
	if f.OIDCIssuer == "" || f.OIDCClientID == "" {
		return config, errors.New("a sign-in provider needs both --oidc-issuer and --oidc-client-id")
	}
	issuer, err := url.Parse(f.OIDCIssuer)
	if err != nil || issuer.Host == "" || (issuer.Scheme != "https" && issuer.Scheme != "http") {
		return config, fmt.Errorf("--oidc-issuer: %q is no address such as https://accounts.example", f.OIDCIssuer)
	}
	return config, nil
}
