package protocol

import "time"

// FeedType is what an event of a tournament's feed tells of.
type FeedType string

// The types of the feed's events.
const (
	FeedStarted       FeedType = "started"
	FeedRoundStarted  FeedType = "round_started"
	FeedTableFinished FeedType = "table_finished"
	FeedRoundFinished FeedType = "round_finished"
	FeedRuling        FeedType = "ruling"
	FeedAnnouncement  FeedType = "announcement"
	FeedFinished      FeedType = "finished"
	FeedCancelled     FeedType = "cancelled"
	// FeedTest is only ever sent to a webhook, when an organiser asks.
	FeedTest FeedType = "test"
)

// FeedTypes are those that a feed may hold.
var FeedTypes = []FeedType{FeedStarted, FeedRoundStarted, FeedTableFinished, FeedRoundFinished, FeedRuling, FeedAnnouncement, FeedFinished, FeedCancelled}

// FeedEvent never changes, but for its names and words.
type FeedEvent struct {
	ID   string    `json:"id" doc:"Counts from 1 in its tournament"`
	Type FeedType  `json:"type" enum:"started,round_started,table_finished,round_finished,ruling,announcement,finished,cancelled"`
	At   time.Time `json:"at"`
	Data FeedData  `json:"data"`
}

// FeedData has the fields that its event's type has a use for.
type FeedData struct {
	Tournament string           `json:"tournament"`
	Round      int              `json:"round,omitempty" doc:"round_started, round_finished, table_finished, and a ruling on a table"`
	Stage      int              `json:"stage,omitempty" doc:"round_started, round_finished"`
	Format     StageFormat      `json:"format,omitempty" enum:"swiss,arena,final" doc:"round_started, round_finished"`
	Table      int              `json:"table,omitempty" doc:"table_finished, and a ruling on a table"`
	Game       string           `json:"game,omitempty" doc:"With table"`
	Status     TableStatus      `json:"status,omitempty" enum:"counted,corrected,void" doc:"With table: what it counted as at that time"`
	Ending     Ending           `json:"ending,omitempty" doc:"table_finished, unless a ruling closed the table"`
	Seats      []FeedEntrant    `json:"seats,omitempty" doc:"With table"`
	Action     TournamentAction `json:"action,omitempty" enum:"void,correct,disqualify,remove,reinstate" doc:"ruling. Its reason is for organisers alone"`
	Entrants   []FeedEntrant    `json:"entrants,omitempty" doc:"A ruling on entrants. One on more than 100 comes as several events"`
	Text       string           `json:"text,omitempty" doc:"announcement, unless it is erased or the tournament is taken down"`
	Champion   *FeedEntrant     `json:"champion,omitempty" doc:"finished, if anyone had earned it then"`
}

// FeedEntrant is an entrant in an event of the feed.
type FeedEntrant struct {
	Entrant int    `json:"entrant" doc:"Their number in the standings"`
	Name    string `json:"name" doc:"As it is now: empty if it is erased or hidden"`
	Bot     bool   `json:"bot,omitempty"`
	Won     bool   `json:"won,omitempty"`
	NoShow  bool   `json:"no_show,omitempty"`
}

// FeedPage is a page of the feed, oldest first.
type FeedPage struct {
	Events []FeedEvent `json:"events"`
	Next   string      `json:"next,omitempty" doc:"The ID of the page's last event. An empty page has none: ask again later, with the same after"`
}

// WebhookFormat is how a webhook's deliveries are written.
type WebhookFormat string

// The formats of a webhook.
const (
	WebhookStandard WebhookFormat = "standard"
	WebhookDiscord  WebhookFormat = "discord"
	WebhookTelegram WebhookFormat = "telegram"
)

// NewWebhook is the request to add a webhook.
type NewWebhook struct {
	URL    string        `json:"url" doc:"An HTTPS address of up to 2048 bytes. It is never shown again"`
	Format WebhookFormat `json:"format,omitempty" enum:"standard,discord,telegram" doc:"By default standard"`
	Types  []FeedType    `json:"types,omitempty" enum:"started,round_started,table_finished,round_finished,ruling,announcement,finished,cancelled" doc:"By default all"`
}

// WebhookCreated answers a NewWebhook.
type WebhookCreated struct {
	ID     string `json:"id"`
	Secret string `json:"secret" doc:"Verifies the deliveries, as Standard Webhooks says. It is shown this once"`
}

// Webhook is a webhook as organisers see it.
type Webhook struct {
	ID           string            `json:"id"`
	Host         string            `json:"host" doc:"Of its address. Empty once whoever added it is erased, which switches it off"`
	Format       WebhookFormat     `json:"format" enum:"standard,discord,telegram"`
	Types        []FeedType        `json:"types"`
	Created      time.Time         `json:"created"`
	Status       string            `json:"status" enum:"active,failing,off"`
	FailingSince time.Time         `json:"failing_since,omitzero"`
	RetryAt      time.Time         `json:"retry_at,omitzero"`
	Deliveries   []WebhookDelivery `json:"deliveries" doc:"The last 10 attempts, newest first"`
}

// WebhookDelivery is one attempt to deliver an event.
type WebhookDelivery struct {
	Event     string    `json:"event" doc:"The event's ID"`
	Type      FeedType  `json:"type"`
	At        time.Time `json:"at"`
	Delivered bool      `json:"delivered"`
	Status    int       `json:"status,omitempty" doc:"The receiver's HTTP status"`
	Failure   string    `json:"failure,omitempty" enum:"private_address,timeout,certificate,unreachable" doc:"Why there was no answer"`
}

// WebhookList is all of a tournament's webhooks, oldest first.
type WebhookList struct {
	Webhooks []Webhook `json:"webhooks"`
}
