// Package web serves the browser client, which is embedded in the binary.
package web

import (
	"embed"
	"encoding/json"
	"html"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"hellapagos/internal/protocol"
)

//go:embed static
var static embed.FS

const (
	assetPrefix = "/assets/"
	embedPrefix = "/embed/"

	policy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; " +
		"require-trusted-types-for 'script'; frame-ancestors "

	cacheForever    = "public, max-age=31536000, immutable"
	cacheRevalidate = "no-cache"
)

// loadedSite is made at the first visit, as a server that only programs use never needs it.
var loadedSite = sync.OnceValues(loadSite)

// Options are what differs between two sites' pages. All may be left out.
type Options struct {
	// PublicURL is the site's origin, and CDN the one that spectators' pages read from.
	PublicURL, CDN string
	// Preview gives what a link to a page shows, or nil for the stock preview.
	Preview func(*http.Request) *protocol.Preview
}

// Handler serves the client's files under /assets/{version}/, and its page for every path that the
// client may route. Unknown API paths and missing files are 404.
func Handler(log *slog.Logger, options Options) http.Handler {
	page := sync.OnceValue(func() *asset {
		site, _ := loadedSite()
		filler := strings.NewReplacer("%ORIGIN%", html.EscapeString(options.PublicURL), "%CDN%", html.EscapeString(options.CDN))
		return newAsset("index.html", []byte(filler.Replace(string(site.page.plain))))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secure(w.Header(), r.URL.Path, options.CDN)
		site, err := loadedSite()
		if err != nil {
			log.Error("the pages cannot be served", "error", err)
			problem(w, http.StatusServiceUnavailable, protocol.Unavailable, "the client's files are unreadable")
			return
		}
		file, caching := site.find(r.URL.Path)
		if file == nil || (r.Method != http.MethodGet && r.Method != http.MethodHead) {
			problem(w, http.StatusNotFound, protocol.NotFound, "there is no such route or file")
			return
		}
		w.Header().Set("Cache-Control", caching)
		if file == site.page {
			servePage(w, r, page(), options.Preview)
			return
		}
		file.serve(w, r)
	})
}

// find gives the file for a URL path, or nil, and how it may be cached.
func (s *site) find(urlPath string) (*asset, string) {
	if rest, ok := strings.CutPrefix(urlPath, assetPrefix); ok {
		version, name, _ := strings.Cut(rest, "/")
		if version == s.version {
			return s.assets[name], cacheForever
		}
		// During a rolling upgrade, a page from one release asks a gateway of another.
		return s.assets[name], cacheRevalidate
	}
	if name := strings.TrimPrefix(urlPath, "/"); slices.Contains(rootFiles, name) {
		return s.assets[name], cacheRevalidate
	}
	if urlPath == "/favicon.ico" {
		return s.assets["art/logo.svg"], cacheRevalidate
	}
	if strings.HasPrefix(urlPath+"/", "/v1/") || path.Ext(urlPath) != "" {
		return nil, ""
	}
	return s.page, cacheRevalidate
}

func secure(header http.Header, urlPath, cdn string) {
	ancestors := "'none'"
	if strings.HasPrefix(urlPath, embedPrefix) {
		ancestors = "*"
	}
	var connections string
	if cdn != "" {
		connections = "; connect-src 'self' " + cdn
	}
	header.Set("Content-Security-Policy", policy+ancestors+connections)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
}

func problem(w http.ResponseWriter, status int, code protocol.Code, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"status": status, "code": code, "detail": detail})
}
