package gateway

import (
	"cmp"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"hellapagos/internal/protocol"
)

// Visit is embedded in a route's input, and tells how a browser or a program sent the request.
type Visit struct{ request *http.Request }

// Resolve is for huma.
func (v *Visit) Resolve(ctx huma.Context) []error {
	v.request, _ = humago.Unwrap(ctx)
	return nil
}

// Token is the request's bearer token, unchecked, or "".
func (v *Visit) Token() string {
	token, _ := tokenOf(v.request)
	return token
}

// Cookie is the value of one of the request's cookies, or "".
func (v *Visit) Cookie(name string) string {
	cookie, err := v.request.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// OwnOrigin is the origin of our own page that made a visit, which must not be a GET. It refuses any
// other site's page, even one that may call the rest of the API. A program gets the site's origin.
func (g *Gateway) OwnOrigin(visit Visit) (string, error) {
	r := visit.request
	origin := r.Header.Get("Origin")
	// A proxy may have rewritten Host, and over plain HTTP a browser sends no Sec-Fetch-Site.
	isPublic := origin != "" && origin == g.config.PublicURL
	if !isPublic && new(http.CrossOriginProtection).Check(r) != nil {
		return "", protocol.Refuse(protocol.Forbidden, "this route is only for the site's own pages")
	}
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	return cmp.Or(origin, g.config.PublicURL, scheme+r.Host), nil
}

// PublicURL is the site's origin as the operator gave it, or "".
func (g *Gateway) PublicURL() string { return g.config.PublicURL }
