package live

import (
	"context"
	"encoding/json"
	"slices"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
)

var errNotInChat = protocol.Refuse(protocol.NotSeated, "an event's chat is for its entrants and organisers, while it is on")

// updateChat sends the latest messages to those who may still read them, and ends the others' feeds.
func (w *watcher) updateChat(ctx context.Context, due []*reader, question service.Question) error {
	conn := w.hub.gateway.Bus
	var page []byte
	for some := range slices.Chunk(due, playersAtOnce) {
		yous, err := service.Ask(ctx, conn, service.Yous, service.Readers{Question: question, Players: playersOf(some)})
		if err != nil {
			return err
		}
		for i, r := range some {
			if !yous[i].InChat {
				r.refuse(errNotInChat)
				continue
			}
			if page == nil {
				latest, err := service.Ask(ctx, conn, service.Chat, service.ChatQuestion{Question: service.Question{Tournament: w.id, By: r.player}, Latest: true})
				if code := protocol.CodeOf(err); code == protocol.Forbidden || code == protocol.NotSeated {
					r.refuse(errNotInChat)
					continue
				}
				if err != nil {
					return err
				}
				page, _ = json.Marshal(latest)
			}
			r.offer(encoded{whole: page}, nil)
		}
	}
	return nil
}

func playersOf(readers []*reader) []string {
	players := make([]string, len(readers))
	for i, r := range readers {
		players[i] = r.player
	}
	return players
}
