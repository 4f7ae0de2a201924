package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// contentTypes is our own, because the system's table differs between machines.
var contentTypes = map[string]string{
	".html":        "text/html; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".css":         "text/css; charset=utf-8",
	".map":         "application/json",
	".svg":         "image/svg+xml",
	".png":         "image/png",
	".webmanifest": "application/manifest+json",
}

// rootFiles have addresses that never change, as a browser keeps those for an installed site, and a chat app for a link.
var rootFiles = []string{"sw.js", "manifest.webmanifest", "icon-192.png", "icon-512.png", "preview.png"}

// site is the embedded client. Its version changes with any of its files.
type site struct {
	version string
	page    *asset
	assets  map[string]*asset
}

func loadSite() (*site, error) {
	files, _ := fs.Sub(static, "static")
	matching := func(pattern string) []string {
		names, _ := fs.Glob(files, pattern)
		return names
	}
	languages := matching("js/lang/*.js")
	bodies, err := bundle(files, append([]string{"js/main.js", "css/site.css"}, languages...))
	if err != nil {
		return nil, err
	}
	for _, name := range append(matching("art/*"), rootFiles...) {
		bodies[name], _ = fs.ReadFile(files, name)
	}
	// A page needs every sprite sheet, so it gets them in one request.
	bodies["art/sprites.svg"] = slices.Concat([]byte(`<svg xmlns="http://www.w3.org/2000/svg">`),
		bodies["art/icons.svg"], bodies["art/pieces.svg"], bodies["art/characters.svg"], bodies["art/scenery.svg"], []byte(`</svg>`))
	s := &site{assets: map[string]*asset{}}
	var tags []byte
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		s.assets[name] = newAsset(name, bodies[name])
		tags = append(tags, name+s.assets[name].tag...)
	}
	s.version = fingerprint(tags)
	codes := strings.NewReplacer("js/lang/", "", ".js", "").Replace(strings.Join(languages, " "))
	page, err := fs.ReadFile(files, "index.html")
	filler := strings.NewReplacer("%ASSETS%", assetPrefix+s.version, "%LANGUAGES%", codes)
	s.page = newAsset("index.html", []byte(filler.Replace(string(page))))
	return s, err
}

// asset is one file, compressed when it is first asked for.
type asset struct {
	contentType string
	tag         string
	plain       []byte
	gzipped     func() []byte
}

func newAsset(name string, body []byte) *asset {
	return &asset{
		contentType: contentTypes[path.Ext(name)],
		tag:         fingerprint(body),
		plain:       body,
		gzipped:     sync.OnceValue(func() []byte { return compress(body) }),
	}
}

func (a *asset) serve(w http.ResponseWriter, r *http.Request) {
	body, tag := a.plain, a.tag
	if acceptsGzip(r.Header.Get("Accept-Encoding")) {
		body, tag = a.gzipped(), tag+"-gzip"
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Add("Vary", "Accept-Encoding")
	w.Header().Set("Content-Type", a.contentType)
	w.Header().Set("ETag", strconv.Quote(tag))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func acceptsGzip(header string) bool {
	for offer := range strings.SplitSeq(strings.ReplaceAll(header, " ", ""), ",") {
		if coding, weight, weighted := strings.Cut(offer, ";q="); coding == "gzip" {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}

// compress cannot fail: the level is valid, and a buffer takes every write.
func compress(body []byte) []byte {
	var out bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&out, gzip.BestCompression)
	_, _ = writer.Write(body)
	_ = writer.Close()
	return out.Bytes()
}

func fingerprint(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}
