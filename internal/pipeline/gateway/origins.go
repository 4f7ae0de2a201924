package gateway

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rs/cors"
)

func (g *Gateway) listsOrigin(origin string) bool {
	return slices.ContainsFunc(g.config.AllowedOrigins, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin)
	})
}

// allowsOrigin is for sockets, which a browser opens to any site.
func (g *Gateway) allowsOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	// A proxy may have rewritten Host, and Chrome sends no Sec-Fetch-Site on a socket.
	if origin == "" || origin == g.config.PublicURL || g.listsOrigin(origin) || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return true
	}
	parsed, err := url.Parse(origin)
	return err == nil && (strings.EqualFold(parsed.Host, r.Host) || strings.EqualFold(parsed.Host, r.Header.Get("X-Forwarded-Host")))
}

// newCORS lets the pages of the listed origins call the API.
func (g *Gateway) newCORS() *cors.Cors {
	return cors.New(cors.Options{
		AllowOriginFunc: g.listsOrigin, MaxAge: 7200, ExposedHeaders: []string{"Retry-After", "ETag"},
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowedHeaders: []string{"*"},
	})
}
