package replays

import (
	"context"
	"net/http"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

const chatPage = 200

type chatRequest struct {
	Game   string `json:"game"`
	Reader string `json:"reader"`
	After  uint64 `json:"after"`
}

var chatQuery = rpc.Read[chatRequest, chat.Page]{Name: "replay-chat"}

func mountChat(gw *gateway.Gateway) {
	type input struct {
		Game  string `path:"id"`
		After uint64 `query:"after" doc:"The next of the page before"`
	}
	gateway.Handle(gw, gateway.Route{
		Name: "get-replay-chat", Method: http.MethodGet, Path: "/v1/games/{id}/replay/chat",
		Summary: "The chat that a finished game's replay shows to the caller, oldest first",
	}, func(ctx context.Context, caller gateway.Caller, in *input) (*gateway.Reply[chat.Page], error) {
		return gateway.Answer(chatQuery.Ask(ctx, gw.Bus, chatRequest{in.Game, caller.ID, in.After}))
	})
}

// chat is for those seated, and for anyone at a public table or where a tournament has its chat on air.
// Everyone else gets an empty page.
func (s Service) chat(ctx context.Context, asked chatRequest) (chat.Page, error) {
	shown := chat.Page{Messages: []protocol.Message{}}
	table, err := frames.View(ctx, s.Bus, asked.Game)
	if err != nil {
		return shown, err
	}
	if table.Phase != protocol.PhaseOver {
		return shown, protocol.Refuse(protocol.NotOver, "the game is not over")
	}
	airing := chat.Airing{OnAir: table.Settings.Public}
	if table.Origin != nil && table.Origin.Kind == protocol.OriginTournament {
		airing, err = s.Airing(ctx, table.Origin)
	}
	if _, seated := table.Seat(asked.Reader); err != nil || !seated && !airing.OnAir {
		return shown, err
	}
	page, err := s.Chat.PageFrom(ctx, asked.Game, table.ChatStart(asked.Reader), asked.After, chatPage)
	shown.Next = page.Next
	for _, stored := range page.Messages {
		if message, allowed := airing.Show(&table, stored); allowed {
			shown.Messages = append(shown.Messages, message)
		}
	}
	return shown, err
}
