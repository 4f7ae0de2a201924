package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/ids"
)

const (
	// A crowd with no CDN before it costs one reading of a document in each documentLifetime.
	documentLifetime = 250 * time.Millisecond
	keptDocuments    = 1024
)

// document is an encoded reply that is the same for every caller.
type document struct {
	body []byte
	etag string
}

// documentKey has the NameEpoch, so that no document outlives an erasure.
type documentKey struct {
	id    string
	epoch uint64
}

// HandleCacheable adds a route that a CDN may keep for a second, and any site may read. Its path has one {id}.
// read is not told who asks, so no token can change a byte of the answer.
func HandleCacheable[Body any](g *Gateway, route Route, read func(ctx context.Context, id string) (Body, error)) {
	documents := cache.New[documentKey, document](cache.Options{Size: keptDocuments, Lifetime: documentLifetime})
	load := func(ctx context.Context, key documentKey) (document, error) {
		// The reading is shared, so it outlives the request that began it.
		body, err := read(context.WithoutCancel(ctx), key.id)
		if err != nil {
			return document{}, err
		}
		encoded, err := json.Marshal(body)
		return document{encoded, strconv.Quote(ids.Derive(string(encoded)))}, err
	}
	route.Method, route.AnyToken = http.MethodGet, true
	g.HandleRaw(Raw{Route: route, Produces: "application/json", Schema: *new(Body)}, func(w http.ResponseWriter, r *http.Request, _ Caller) error {
		header := w.Header()
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Access-Control-Expose-Headers", "ETag")
		header.Del("Vary")
		found, err := documents.Get(r.Context(), documentKey{r.PathValue("id"), g.NameEpoch()}, load)
		if err != nil {
			return err
		}
		header.Set("Content-Type", "application/json")
		header.Set("Cache-Control", "public, max-age=1")
		header.Set("ETag", found.etag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(found.body))
		return nil
	})
}
