package web

import (
	"compress/gzip"
	"image/png"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func get(t *testing.T, target string, header ...string) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, http.NoBody)
	if len(header) == 2 {
		request.Header.Set(header[0], header[1])
	}
	reply := httptest.NewRecorder()
	Handler(slog.Default(), Options{PublicURL: "https://play.example"}).ServeHTTP(reply, request)
	return reply
}

func TestALinksPreviewHasAPicture(t *testing.T) {
	assert.Contains(t, get(t, "/g/abc").Body.String(), `<meta property="og:image" content="https://play.example/preview.png" />`)
	picture, err := png.DecodeConfig(get(t, "/preview.png").Body)
	assert.NoError(t, err)
	assert.Equal(t, []int{1200, 630}, []int{picture.Width, picture.Height})
}

func TestClientPathsGetThePage(t *testing.T) {
	for _, target := range []string{"/", "/g/abc", "/j/ABCDE", "/t/abc/standings", "/v1st"} {
		reply := get(t, target)
		assert.Equal(t, http.StatusOK, reply.Code, target)
		assert.Equal(t, cacheRevalidate, reply.Header().Get("Cache-Control"))
		assert.Regexp(t, `name="languages" content="[^"]*en fa`, reply.Body.String())
		assert.Contains(t, reply.Header().Get("Content-Security-Policy"), "frame-ancestors 'none'")
		assert.NotContains(t, reply.Header().Get("Content-Security-Policy"), "unsafe")
	}
}

func TestOnlyEmbedsMayBeFramed(t *testing.T) {
	assert.Contains(t, get(t, "/embed/g/abc").Header().Get("Content-Security-Policy"), "frame-ancestors *")
	assert.Contains(t, get(t, "/embedded").Header().Get("Content-Security-Policy"), "frame-ancestors 'none'")
}

func TestUnknownRoutesAndFilesAreProblems(t *testing.T) {
	for _, target := range []string{"/v1", "/v1/nothing", "/assets/x/js/nothing.js", "/assets/x/js", "/package.json"} {
		reply := get(t, target)
		assert.Equal(t, http.StatusNotFound, reply.Code, target)
		assert.Equal(t, "application/problem+json", reply.Header().Get("Content-Type"))
		assert.Contains(t, reply.Body.String(), `"code":"not_found"`)
	}
}

func TestThePageNamesFilesThatAreCachedForGood(t *testing.T) {
	links := regexp.MustCompile(`/assets/[^"]+/[^"]+`).FindAllString(get(t, "/").Body.String(), -1)
	require.NotEmpty(t, links)
	for _, link := range links {
		reply := get(t, link)
		assert.Equal(t, http.StatusOK, reply.Code, link)
		assert.Equal(t, cacheForever, reply.Header().Get("Cache-Control"))
	}
	assert.Equal(t, cacheRevalidate, get(t, "/assets/older/js/main.js").Header().Get("Cache-Control"))
}

func TestEveryFileHasAContentType(t *testing.T) {
	site, err := loadedSite()
	require.NoError(t, err)
	for name, file := range site.assets {
		assert.NotEmpty(t, file.contentType, name)
	}
}

func TestCompressionAndRevalidation(t *testing.T) {
	plain, packed := get(t, "/"), get(t, "/", "Accept-Encoding", "br, gzip;q=0.5")
	reader, err := gzip.NewReader(packed.Body)
	require.NoError(t, err)
	unpacked, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, plain.Body.Bytes(), unpacked)
	assert.NotEqual(t, plain.Header().Get("ETag"), packed.Header().Get("ETag"))
	assert.Empty(t, get(t, "/", "Accept-Encoding", "gzip; q=0").Header().Get("Content-Encoding"))
	assert.Equal(t, http.StatusNotModified, get(t, "/", "If-None-Match", plain.Header().Get("ETag")).Code)
}

func TestTheSiteHasEveryStyleSheet(t *testing.T) {
	imports, err := static.ReadFile("static/css/site.css")
	require.NoError(t, err)
	sheets, err := static.ReadDir("static/css")
	require.NoError(t, err)
	for _, sheet := range sheets {
		if sheet.Name() != "site.css" {
			assert.Contains(t, string(imports), "@import './"+sheet.Name()+"';")
		}
	}
}

func TestNoTwoSpritesShareAnID(t *testing.T) {
	seen := map[string]bool{}
	for _, id := range regexp.MustCompile(` id="[^"]*"`).FindAllString(get(t, "/assets/x/art/sprites.svg").Body.String(), -1) {
		assert.False(t, seen[id], id)
		seen[id] = true
	}
	assert.True(t, seen[` id="island"`])
}
