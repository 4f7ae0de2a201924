package tables

import (
	"context"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/play/presence"
	"hellapagos/internal/protocol"
)

// socketFields are where a table's own socket puts each event's data.
var socketFields = map[string]string{"view": "view", "chat": "message"}

// tableFeed gives one reader a table's views and chat, and takes their commands.
type tableFeed struct {
	routes *Routes
	caller gateway.Caller
	game   string
	*frames.Viewer
	// earlierChat is sent once, after the first view.
	earlierChat []byte
	// keepsChat says that the reader is a page, which is told when lines that it shows may have changed.
	keepsChat bool
}

func (r *Routes) openTable(ctx context.Context, caller gateway.Caller, game string, notify func()) (connections.Feed, error) {
	viewer, err := r.hub.Watch(ctx, game, caller.ID, notify)
	return &tableFeed{routes: r, caller: caller, game: game, Viewer: viewer}, err
}

// openTableWithChat gives all that a page needs to open a table, in one round trip.
func (r *Routes) openTableWithChat(ctx context.Context, caller gateway.Caller, game string, notify func()) (connections.Feed, error) {
	viewer, err := r.hub.Join(ctx, game, caller.ID, notify)
	if err != nil {
		return nil, err
	}
	// The game goes on without its chat, which the page then asks for.
	earlier, _ := viewer.EarlierChat(func() ([]byte, error) { return r.chat.FirstPage(context.WithoutCancel(ctx), game, caller.ID) })
	return &tableFeed{r, caller, game, viewer, earlier, true}, nil
}

func (f *tableFeed) Deliver(events connections.Events) error {
	frame, chat, err := f.SendNews(events)
	if frame != nil && frame.HasHostClaim() && frame.SeatOf(f.caller.ID) != nil {
		presence.Report(f.routes.Gateway.Bus, f.game, f.caller.ID)
	}
	if err == nil && f.earlierChat != nil {
		err = events.Send("earlier_chat", "", f.earlierChat)
		f.earlierChat = nil
	}
	if err == nil && f.keepsChat && f.ChatChanged() {
		err = events.Send("chat_changed", "", []byte("{}"))
	}
	for i := 0; err == nil && i < len(chat); i++ {
		err = events.Send("chat", "", chat[i])
	}
	return err
}

func (f *tableFeed) Command(ctx context.Context, body []byte) (id string, version int, err error) {
	var command protocol.Command
	if err := protocol.DecodeJSON(body, &command); err != nil {
		return "", 0, protocol.Refuse(protocol.Malformed, "not a command: %v", err)
	}
	if f.caller.ID == "" {
		return "", 0, gateway.ErrNoToken
	}
	version, err = f.routes.command(ctx, f.caller, f.game, command)
	return command.ID, version, err
}
