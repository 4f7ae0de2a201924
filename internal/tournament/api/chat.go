package api

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
)

type chatInput struct {
	ID    string `path:"id"`
	After string `query:"after" pattern:"^[0-9]{1,15}$" doc:"A message's id, or 0; without it, the latest messages"`
	Limit int    `query:"limit" minimum:"1" doc:"By default 30; a page holds at most 200"`
}

func (a *api) mountChat(gw *gateway.Gateway) {
	// These are a table's limits.
	messages, reports := gw.NewLimiter(1, 30), gw.NewLimiter(1.0/60, 20)
	gateway.Handle(gw, signedIn(get("read-event-chat", one+"/chat", "Read an event's chat, oldest first")),
		func(ctx context.Context, caller gateway.Caller, in *chatInput) (*gateway.Reply[protocol.EventChat], error) {
			q := service.ChatQuestion{Question: service.Question{Tournament: in.ID, By: caller.ID, Limit: in.Limit}, Latest: in.After == ""}
			q.After, _ = strconv.Atoi(in.After)
			return gateway.Answer(service.Ask(ctx, a.conn, service.Chat, q))
		})
	say := post("post-event-chat", one+"/chat", "Say something in an event's chat")
	say.Status, say.Stores = http.StatusCreated, true
	gateway.Handle(gw, say, func(ctx context.Context, caller gateway.Caller, in *change[service.Utterance]) (*gateway.Reply[protocol.EventMessage], error) {
		if err := messages.Allow(caller.ID); err != nil {
			return nil, err
		}
		in.Body.ID = cmp.Or(in.Body.ID, ids.New())
		return gateway.Answer(service.Ask(ctx, a.conn, service.Say, service.Request[service.Utterance]{Tournament: in.ID, By: caller.ID, Body: in.Body}))
	})
	gateway.Handle(gw, storing(post("report-in-event-chat", one+"/chat/reports", "Report someone in an event's chat to its organisers and the moderators")),
		func(ctx context.Context, caller gateway.Caller, in *change[service.Complaint]) (*struct{}, error) {
			if err := reports.Allow(caller.ID); err != nil {
				return nil, err
			}
			_, err := service.Ask(ctx, a.conn, service.Report, service.Request[service.Complaint]{Tournament: in.ID, By: caller.ID, Body: in.Body})
			return nil, err
		})
}
