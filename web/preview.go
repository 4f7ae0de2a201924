package web

import (
	"bytes"
	"html"
	"net/http"
	"regexp"

	"hellapagos/internal/protocol"
)

// stockPreview matches the tags of index.html that a preview replaces.
var stockPreview = regexp.MustCompile(`<title>[^<]*</title>|<meta (name="description"|property="og:(title|description|image)")[^>]*>\s*`)

// servePage gives the page the Open Graph tags that find gives, if any. Chat apps run no script, so the tags must be in the HTML.
func servePage(w http.ResponseWriter, r *http.Request, page *asset, find func(*http.Request) *protocol.Preview) {
	var preview *protocol.Preview
	if find != nil {
		preview = find(r)
	}
	if preview == nil {
		page.serve(w, r)
		return
	}
	// The page is small, and compressing it afresh would cost more than it saves.
	r = r.Clone(r.Context())
	r.Header.Del("Accept-Encoding")
	newAsset("index.html", withPreview(page.plain, preview)).serve(w, r)
}

func withPreview(page []byte, preview *protocol.Preview) []byte {
	tags := "<title>" + html.EscapeString(preview.Title) + "</title>"
	for _, tag := range [][2]string{
		{`name="description"`, preview.Description}, {`property="og:type"`, "website"}, {`property="og:title"`, preview.Title},
		{`property="og:description"`, preview.Description}, {`property="og:url"`, preview.Origin + preview.Path},
		{`property="og:image"`, preview.Origin + "/preview.png"},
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
