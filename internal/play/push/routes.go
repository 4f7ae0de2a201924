package push

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"hellapagos/internal/pipeline/gateway"
)

const (
	subscriptionsPath = "/v1/me/push-subscriptions"
	changesPerSecond  = 0.1
	changeBurst       = 30
)

// Key is the site's public VAPID key.
type Key struct {
	Key string `json:"key" doc:"A P-256 point in base64url, for applicationServerKey"`
}

// Subscription is a browser's PushSubscription.
type Subscription struct {
	Endpoint       string   `json:"endpoint" doc:"An HTTPS address of up to 2048 bytes"`
	ExpirationTime *float64 `json:"expirationTime,omitempty" nullable:"true" doc:"Not used: a push service says when a subscription is gone"`
	Keys           Keys     `json:"keys"`
}

// Keys are what a push is encrypted for, in base64url.
type Keys struct {
	P256dh string `json:"p256dh" maxLength:"200"`
	Auth   string `json:"auth" maxLength:"200"`
}

// Endpoint names a subscription. It has the other fields so that a whole PushSubscription will do.
type Endpoint struct {
	Endpoint       string   `json:"endpoint" minLength:"1"`
	ExpirationTime *float64 `json:"expirationTime,omitempty" nullable:"true"`
	Keys           *Keys    `json:"keys,omitempty"`
}

type subscribeInput struct {
	Origin string `header:"Origin" hidden:"true" maxLength:"300"`
	Body   Subscription
}

type unsubscribeInput struct {
	Body *Endpoint
}

// Mount adds the routes. publicURL is empty if the site's address is unknown.
func Mount(gw *gateway.Gateway, publicURL string) {
	gateway.Handle(gw, gateway.Route{
		Name: "get-push-key", Method: http.MethodGet, Path: "/v1/push-key", Summary: "The key that a browser subscribes to the site's pushes with",
	}, func(ctx context.Context, _ gateway.Caller, _ *struct{}) (*gateway.Reply[Key], error) {
		return gateway.Answer(keyQuery.Ask(ctx, gw.Bus, struct{}{}))
	})
	changes := gw.NewLimiter(changesPerSecond, changeBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "subscribe-to-pushes", Method: http.MethodPost, Path: subscriptionsPath, SignedIn: true, Stores: true,
		Summary: "Have a browser told of the caller's rounds, tables and moves",
	}, func(ctx context.Context, caller gateway.Caller, in *subscribeInput) (*struct{}, error) {
		if err := changes.Allow(caller.ID); err != nil {
			return nil, err
		}
		asked := subscribing{caller.ID, caller.Generation, target{in.Body, contactOf(cmp.Or(publicURL, in.Origin))}}
		_, err := subscribeQuery.Ask(ctx, gw.Bus, asked)
		return nil, err
	})
	gateway.Handle(gw, gateway.Route{
		Name: "unsubscribe-from-pushes", Method: http.MethodDelete, Path: subscriptionsPath, SignedIn: true, EvenIfBanned: true,
		Summary: "Stop the pushes to one browser, or to all",
	}, func(ctx context.Context, caller gateway.Caller, in *unsubscribeInput) (*struct{}, error) {
		_, err := unsubscribeQuery.Ask(ctx, gw.Bus, unsubscribing{caller.ID, cmp.Or(in.Body, &Endpoint{}).Endpoint})
		return nil, err
	})
}

// contactOf is how a push service may reach the site's owner. VAPID wants an HTTPS address, and Apple refuses a push without one.
func contactOf(site string) string {
	if parsed, err := url.Parse(site); err == nil && parsed.Host != "" {
		return "https://" + parsed.Host
	}
	return "https://localhost"
}
