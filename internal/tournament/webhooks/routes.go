package webhooks

import (
	"context"
	"net/http"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
)

const (
	path = "/v1/tournaments/{id}/webhooks"
	// Adding and testing make the service reach out at a user's word. The limit is by address, as guests are free.
	callsPerSecond = 0.2
	callBurst      = 30
)

type listInput struct {
	ID string `path:"id"`
}

type addInput struct {
	ID             string `path:"id"`
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"A retry with the same key gives the same webhook"`
	Body           protocol.NewWebhook
}

type hookInput struct {
	ID      string `path:"id"`
	Webhook string `path:"webhook"`
}

func (in *hookInput) request(caller gateway.Caller) service.Request[string] {
	return service.Request[string]{Tournament: in.ID, By: caller.ID, Body: in.Webhook}
}

// Mount adds the routes.
func Mount(gw *gateway.Gateway) {
	calls := gw.NewLimiter(callsPerSecond, callBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "add-webhook", Method: http.MethodPost, Path: path, Status: http.StatusCreated, SignedIn: true, Stores: true,
		Summary: "Have a tournament's events posted to an address",
	}, func(ctx context.Context, caller gateway.Caller, in *addInput) (*gateway.Reply[protocol.WebhookCreated], error) {
		if err := calls.Allow(caller.Address); err != nil {
			return nil, err
		}
		body := addition{ID: caller.NewID("webhook of "+in.ID, in.IdempotencyKey), NewWebhook: in.Body}
		return gateway.Answer(service.Ask(ctx, gw.Bus, addQuery, service.Request[addition]{Tournament: in.ID, By: caller.ID, Body: body}))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "list-webhooks", Method: http.MethodGet, Path: path, SignedIn: true, Summary: "List a tournament's webhooks, with their last deliveries",
	}, func(ctx context.Context, caller gateway.Caller, in *listInput) (*gateway.Reply[protocol.WebhookList], error) {
		return gateway.Answer(service.Ask(ctx, gw.Bus, listQuery, service.Question{Tournament: in.ID, By: caller.ID}))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "test-webhook", Method: http.MethodPost, Path: path + "/{webhook}/test", SignedIn: true, Summary: "Send a webhook a test",
	}, func(ctx context.Context, caller gateway.Caller, in *hookInput) (*gateway.Reply[protocol.WebhookDelivery], error) {
		if err := calls.Allow(caller.Address); err != nil {
			return nil, err
		}
		return gateway.Answer(service.Ask(ctx, gw.Bus, testQuery, in.request(caller)))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "remove-webhook", Method: http.MethodDelete, Path: path + "/{webhook}", SignedIn: true, Summary: "Remove a webhook",
	}, func(ctx context.Context, caller gateway.Caller, in *hookInput) (*struct{}, error) {
		_, err := service.Ask(ctx, gw.Bus, removeQuery, in.request(caller))
		return nil, err
	})
}
