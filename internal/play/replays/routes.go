package replays

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"hellapagos/internal/domain/replay"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

const (
	recordType = "application/x-ndjson"
	replayType = "application/json"
)

// Mount adds the routes of records and replays.
func Mount(gw *gateway.Gateway) {
	mountChat(gw)
	gw.HandleRaw(gateway.Raw{
		Route: gateway.Route{
			Name: "get-record", Method: http.MethodGet, Path: "/v1/games/{id}/record",
			Summary: "A finished game's record, which hellapagos verify checks",
		},
		Produces: recordType,
	}, func(w http.ResponseWriter, r *http.Request, _ gateway.Caller) error {
		document, err := fetch(r.Context(), gw.Bus, request{Game: r.PathValue("id")})
		if err == nil {
			// Only a game's real ID gets this far, so it is safe in a header.
			w.Header().Set("Content-Disposition", `attachment; filename="hellapagos-`+r.PathValue("id")+`.ndjson"`)
			// A record holds no names, and is the same for everyone.
			w.Header().Set("Cache-Control", "public, max-age=60")
			send(w, recordType, document)
		}
		return err
	})
	gw.HandleRaw(gateway.Raw{
		Route: gateway.Route{
			Name: "get-replay", Method: http.MethodGet, Path: "/v1/games/{id}/replay",
			Summary: "A finished game, phase by phase, from one point of view",
		},
		Produces: replayType, Schema: Page{},
		Query: map[string]string{
			"seat":  "A seat's number, or all to show everything. Without it, the spectator's point of view.",
			"after": "Only the moments after this step",
			"limit": "At most this many moments. Without it, all.",
		},
	}, func(w http.ResponseWriter, r *http.Request, _ gateway.Caller) error {
		asked, err := readQuery(r.URL.Query())
		if err != nil {
			return err
		}
		document, err := fetch(r.Context(), gw.Bus, request{Game: r.PathValue("id"), Replay: asked})
		if err == nil {
			send(w, replayType, document)
		}
		return err
	})
}

func readQuery(query url.Values) (*replayRequest, error) {
	after, afterErr := number(query, "after")
	limit, limitErr := number(query, "limit")
	asked := &replayRequest{After: after, Limit: limit}
	switch query.Get("seat") {
	case "":
		asked.Eye = replay.Spectator
	case "all":
		asked.Eye = replay.Everything
	default:
		seat, err := number(query, "seat")
		if err != nil {
			return nil, protocol.Refuse(protocol.Malformed, "seat must be a seat's number, or all")
		}
		asked.Eye = replay.Viewpoint(seat)
	}
	return asked, cmp.Or(afterErr, limitErr)
}

func number(query url.Values, name string) (int, error) {
	value, err := strconv.Atoi(cmp.Or(query.Get(name), "0"))
	if err != nil || value < 0 {
		return 0, protocol.Refuse(protocol.Malformed, "%s must be a whole number, 0 or more", name)
	}
	return value, nil
}

// Record gives a finished game's record, as NDJSON.
func Record(ctx context.Context, conn *bus.Conn, game string) ([]byte, error) {
	return fetch(ctx, conn, request{Game: game})
}

func fetch(ctx context.Context, conn *bus.Conn, asked request) ([]byte, error) {
	var document, digest []byte
	for {
		asked.Offset = len(document)
		got, err := partQuery.Ask(ctx, conn, asked)
		if err != nil {
			return nil, err
		}
		if digest != nil && !bytes.Equal(digest, got.Digest) {
			return nil, errors.New("the document changed while it was read")
		}
		document, digest = append(document, got.Data...), got.Digest
		if !got.More {
			return document, nil
		}
	}
}

func send(w http.ResponseWriter, mediaType string, document []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(document)))
	_, _ = w.Write(document)
}
