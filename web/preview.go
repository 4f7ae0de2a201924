package web

import (
	"bytes"
	"html"
	"net/http"
	"regexp"

	"hellapagos/internal/protocol"
)

// stockPreview matches the tags of index.html that a preview replaces.
var stockPreview = regexp.MustCompile(`<title>[^<]*</title>|<meta (name="description"|property="og:(title|description)")[^>]*>\s*`)

// WithPreviews serves the client's page with the Open Graph tags that find gives, and leaves all else to next.
// Chat apps run no script, so the tags must be in the HTML.
func WithPreviews(next http.Handler, find func(*http.Request) *protocol.Preview) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var preview *protocol.Preview
		site, err := loadedSite()
		if err == nil && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
			if file, _ := site.find(r.URL.Path); file == site.page {
				preview = find(r)
			}
		}
		if preview == nil {
			next.ServeHTTP(w, r)
			return
		}
		secure(w.Header(), r.URL.Path)
		w.Header().Set("Cache-Control", cacheRevalidate)
		// The page is small, and compressing it afresh would cost more than it saves.
		r = r.Clone(r.Context())
		r.Header.Del("Accept-Encoding")
		newAsset("index.html", withPreview(site.page.plain, preview)).serve(w, r)
	})
}

func withPreview(page []byte, preview *protocol.Preview) []byte {
	tags := "<title>" + html.EscapeString(preview.Title) + "</title>"
	for _, tag := range [][2]string{
		{`name="description"`, preview.Description}, {`property="og:type"`, "website"}, {`property="og:title"`, preview.Title},
		{`property="og:description"`, preview.Description}, {`property="og:url"`, preview.URL}, {`name="twitter:card"`, "summary"},
	} {
		tags += "\n    <meta " + tag[0] + ` content="` + html.EscapeString(tag[1]) + `" />`
	}
	return stockPreview.ReplaceAllFunc(page, func(stock []byte) []byte {
		if bytes.HasPrefix(stock, []byte("<title>")) {
			return []byte(tags)
		}
		return nil
	})
}
