package push

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/play/presence"
)

const (
	// Pushes are spread out, so that they take little of the processor from those who play. A crowd is
	// given spreadOver, within these rates of players a second.
	spreadOver           = 20 * time.Second
	slowestRate, topRate = 500, 2000
	// A push that takes longer than patience goes on by itself, and is no longer one of playersAtOnce.
	playersAtOnce = 256
	patience      = 500 * time.Millisecond
	// Every push is padded to recordBytes, so its size tells the push service nothing. A name of maxNameRunes fits.
	recordBytes  = 1024
	maxNameRunes = 80
	// longestTTL is the most that push services take.
	longestTTL = 28 * 24 * time.Hour
)

// Type is what a push tells of.
type Type string

// The types of push. The pages have the text push.TYPE for each.
const (
	CheckIn    Type = "check_in"
	RoundSoon  Type = "round_soon"
	TableReady Type = "table_ready"
	Qualified  Type = "qualified"
	YourMove   Type = "your_move"
)

// Message is a push to one player. It holds no token, no code and nothing of a game's state.
type Message struct {
	Player string `json:"-"`
	Type   Type   `json:"type"`
	// URL is the path of the page to open. A later push for the same page replaces this one.
	URL string `json:"url"`
	// Name is the tournament's.
	Name  string `json:"name,omitempty"`
	Round int    `json:"round,omitempty"`
	// Deadline is when the push is of no more use, and expires.
	Deadline time.Time `json:"deadline"`
}

// outcome is what became of a message.
type outcome int

const (
	// underWay has had no answer yet.
	underWay outcome = iota
	// failed may work later.
	failed
	// connected has a page open, and got no push.
	connected
	// undeliverable has no device that takes it, or has expired.
	undeliverable
	pushed
)

// delivery holds a message's outcome, which may come after send has returned.
type delivery struct{ value atomic.Int64 }

func (d *delivery) outcome() outcome { return outcome(d.value.Load()) }

func (d *delivery) end(with outcome) { d.value.Store(int64(with)) }

// send gives each message's delivery. crowd is how many are to be told in all, which sets the pace.
func (s *Service) send(ctx context.Context, keys *siteKeys, messages []Message, crowd int) ([]delivery, error) {
	players := make([]string, len(messages))
	for i := range messages {
		players[i] = messages[i].Player
	}
	present, err := presence.Connected(ctx, s.conn, players)
	if err != nil {
		return nil, err
	}
	deliveries := make([]delivery, len(messages))
	pace := rate.NewLimiter(rate.Limit(min(max(float64(crowd)/spreadOver.Seconds(), slowestRate), topRate)), 2)
	var sending errgroup.Group
	sending.SetLimit(playersAtOnce)
	for i, message := range messages {
		switch {
		case present[message.Player]:
			deliveries[i].end(connected)
		case pace.Wait(ctx) != nil:
			deliveries[i].end(failed)
		default:
			sending.Go(func() error {
				s.sendWithPatience(ctx, keys, message, &deliveries[i])
				return nil
			})
		}
	}
	return deliveries, sending.Wait()
}

// sendWithPatience leaves a straggler under way, so that a push service that hangs holds up nobody else.
func (s *Service) sendWithPatience(ctx context.Context, keys *siteKeys, message Message, d *delivery) {
	sending, done := context.WithTimeout(context.WithoutCancel(ctx), 2*outbound.Timeout)
	go func() {
		defer done()
		d.end(s.sendToPlayer(sending, keys, message))
	}()
	bus.Pause(sending, patience)
}

// sendToPlayer counts a message as pushed once any of the player's devices has it.
func (s *Service) sendToPlayer(ctx context.Context, keys *siteKeys, message Message) outcome {
	if !time.Now().Before(message.Deadline) {
		return undeliverable
	}
	targets, banned, err := s.targetsOf(ctx, message.Player)
	if err != nil {
		return failed
	}
	if banned {
		return undeliverable
	}
	outcomes := make([]outcome, len(targets))
	var all sync.WaitGroup
	for i, to := range targets {
		all.Go(func() { outcomes[i] = s.sendToDevice(ctx, keys, message, to) })
	}
	all.Wait()
	for _, best := range []outcome{pushed, failed} {
		if slices.Contains(outcomes, best) {
			return best
		}
	}
	return undeliverable
}

func (s *Service) sendToDevice(ctx context.Context, keys *siteKeys, message Message, to target) outcome {
	if name := []rune(message.Name); len(name) > maxNameRunes {
		message.Name = string(name[:maxNameRunes]) + "…"
	}
	payload, _ := json.Marshal(message)
	subscription := to.Subscription
	via := &guardedClient{client: s.client}
	//nolint:bodyclose // guardedClient gives no response
	_, err := webpush.SendNotificationWithContext(ctx, payload, &webpush.Subscription{
		Endpoint: subscription.Endpoint, Keys: webpush.Keys{Auth: subscription.Keys.Auth, P256dh: subscription.Keys.P256dh},
	}, &webpush.Options{
		HTTPClient: via, RecordSize: recordBytes, Subscriber: to.Contact, VAPIDPublicKey: keys.Public, VAPIDPrivateKey: keys.Private,
		TTL: int(min(max(time.Until(message.Deadline), 0), longestTTL).Seconds()), Urgency: webpush.UrgencyHigh,
		// The push service can read the topic, so it is a hash.
		Topic: ids.Derive("topic", subscription.Keys.Auth, message.URL),
	})
	switch status := via.outcome.Status; {
	case err != nil, via.outcome.Failure == outbound.Forbidden:
		return undeliverable
	case via.outcome.Accepted():
		return pushed
	case status == http.StatusNotFound || status == http.StatusGone:
		// The browser has unsubscribed. If this is lost, the next push finds that out again.
		_, _ = s.unsubscribe(ctx, unsubscribing{message.Player, subscription.Endpoint})
		return undeliverable
	case status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return failed
	}
	return undeliverable
}

// guardedClient takes one request from the library, and keeps its outcome.
type guardedClient struct {
	client  *outbound.Client
	outcome outbound.Outcome
}

func (c *guardedClient) Do(request *http.Request) (*http.Response, error) {
	c.outcome = c.client.Send("push", request)
	return nil, nil
}
