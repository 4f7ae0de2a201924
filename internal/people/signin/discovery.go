package signin

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"hellapagos/internal/protocol"
)

// anyTenant stands for each user's own tenant in the issuer of Microsoft Entra's common and organizations endpoints.
const anyTenant = "{tenantid}"

var errWrongIssuer = protocol.Because("provider_misnamed").Refuse(protocol.Conflict,
	"the sign-in provider goes by another name than --oidc-issuer gives; the server's log has the right one")

// discovery is what a provider says of itself.
type discovery struct {
	*oidc.Provider `json:"-"`
	Issuer         string   `json:"issuer"`
	AuthMethods    []string `json:"token_endpoint_auth_methods_supported"`
	// accepted is the oauth2.AuthStyle in which the provider has taken the client's secret, or 0.
	accepted atomic.Int64
}

func (r *routes) discover(ctx context.Context) (*discovery, error) {
	p := r.provider
	if p == nil {
		return nil, errNoProvider
	}
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	found, err := p.fetchDiscovery(oidc.ClientContext(ctx, p.client))
	log := r.gateway.Telemetry.Log
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		log.ErrorContext(ctx, "the OpenID Connect provider names another issuer", "set", "--oidc-issuer="+mismatch.Discovered)
		return nil, errWrongIssuer
	}
	if err != nil {
		log.WarnContext(ctx, "the OpenID Connect provider cannot be discovered; check --oidc-issuer", "error", err)
		return nil, errProviderDown
	}
	p.discovered.Store(found)
	return found, nil
}

func (p *provider) fetchDiscovery(ctx context.Context) (*discovery, error) {
	described, err := oidc.NewProvider(ctx, p.Issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok && isForAnyTenant(mismatch) {
		described, err = oidc.NewProvider(oidc.InsecureIssuerURLContext(ctx, mismatch.Discovered), p.Issuer)
	}
	if err != nil {
		return nil, err
	}
	found := &discovery{Provider: described}
	return found, described.Claims(found)
}

// isForAnyTenant says that the two issuers differ only in the tenant.
func isForAnyTenant(mismatch *oidc.IssuerMismatchError) bool {
	before, after, isPattern := strings.Cut(mismatch.Discovered, anyTenant)
	return isPattern && strings.HasSuffix(before, "/") && strings.HasPrefix(mismatch.Provided, before) && strings.HasSuffix(mismatch.Provided, after)
}

// issuerFor is the issuer that the ID tokens of a tenant must name.
func (d *discovery) issuerFor(tenant string) string {
	return strings.Replace(d.Issuer, anyTenant, url.PathEscape(tenant), 1)
}

// authStyles are the ways to send the client's secret, the likeliest first. A provider that offers
// both may hold each client to one.
func (d *discovery) authStyles(hasSecret bool) []oauth2.AuthStyle {
	inBody, inHeader := slices.Contains(d.AuthMethods, "client_secret_post"), slices.Contains(d.AuthMethods, "client_secret_basic")
	switch accepted := oauth2.AuthStyle(d.accepted.Load()); {
	case accepted != oauth2.AuthStyleAutoDetect:
		return []oauth2.AuthStyle{accepted}
	case !hasSecret, inBody && !inHeader:
		return []oauth2.AuthStyle{oauth2.AuthStyleInParams}
	case inHeader && !inBody:
		return []oauth2.AuthStyle{oauth2.AuthStyleInHeader}
	case inBody:
		return []oauth2.AuthStyle{oauth2.AuthStyleInParams, oauth2.AuthStyleInHeader}
	}
	return []oauth2.AuthStyle{oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams}
}
