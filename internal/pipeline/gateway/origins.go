package gateway

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func (g *Gateway) listsOrigin(origin string) bool {
	return slices.ContainsFunc(g.config.AllowedOrigins, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin)
	})
}

// allowsOrigin is for sockets, which a browser opens to any site.
func (g *Gateway) allowsOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	// A proxy may have rewritten Host, so the browser's own word counts too.
	if origin == "" || g.listsOrigin(origin) || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return true
	}
	parsed, err := url.Parse(origin)
	return err == nil && (strings.EqualFold(parsed.Host, r.Host) || strings.EqualFold(parsed.Host, r.Header.Get("X-Forwarded-Host")))
}

// answerCORS says true if the request was a preflight, which it has answered.
func (g *Gateway) answerCORS(w http.ResponseWriter, r *http.Request) bool {
	if len(g.config.AllowedOrigins) == 0 {
		return false
	}
	header := w.Header()
	header.Add("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if origin == "" || !g.listsOrigin(origin) {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After, ETag")
	if r.Method != http.MethodOptions {
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
	header.Set("Access-Control-Allow-Headers", "Authorization, Caster-Link, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID")
	header.Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
	return true
}
