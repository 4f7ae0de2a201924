package broadcast

import (
	"context"
	"encoding/json"
	"errors"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// Document is the public channel at one time, for those who read it through a CDN.
type Document struct {
	Tournament Channel        `json:"tournament"`
	View       *protocol.View `json:"view,omitempty" doc:"Of the table that is followed. Absent until there is one"`
	Ended      *protocol.View `json:"ended,omitempty" doc:"For 20 s, the last view of the game that the channel has left. Show it first, if you were showing that game"`
}

var documentQuery = rpc.Read[request, Document]{Name: "cast-document"}

func (r routes) mountDocument() {
	gateway.HandleCacheable(r.gw, gateway.Route{
		Name: "get-channel", Path: root + "/channel", Summary: "A tournament's public channel as it is now, for a CDN to keep",
	}, func(ctx context.Context, id string) (Document, error) {
		return ask(ctx, r.gw.Bus, documentQuery, request{Tournament: id})
	})
}

func (s *Service) document(ctx context.Context, r request) (shown Document, _ error) {
	drawn, err := s.picture(ctx, source{Tournament: r.Tournament}, nil)
	if err != nil {
		return shown, err
	}
	err = errors.Join(decode(drawn.Channel, &shown.Tournament), decode(drawn.View, &shown.View), decode(drawn.Ended.View, &shown.Ended))
	return shown, err
}

// decode passes over a part that the picture lacks.
func decode(part json.RawMessage, into any) error {
	if part == nil {
		return nil
	}
	return json.Unmarshal(part, into)
}
