// Package broadcast is what spectators and casters follow: a tournament's public channel, and the
// caster's feed, which shows secret moves late.
//
// A delayed feed is drawn from folds that stop at the last record whose delay has passed. Nothing
// newer is in memory, so nothing newer can reach a viewer, whatever is drawn.
package broadcast

import (
	"cmp"
	"encoding/json"
	"time"

	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/follow"
	"hellapagos/internal/tournament/rules"
)

// LinkHeader carries the secret of a caster's link.
const LinkHeader = "Caster-Link"

// Channel is a tournament as its channel shows it: now, or Delay seconds ago.
type Channel struct {
	ID        string                    `json:"id"`
	Name      string                    `json:"name"`
	Status    protocol.TournamentStatus `json:"status"`
	TakenDown bool                      `json:"taken_down,omitempty" doc:"By a moderator. It has no name or announcement then"`
	Delay     int                       `json:"delay" doc:"Seconds behind; 0 on the public stream. Times are the real ones."`

	StartsAt     *time.Time           `json:"starts_at,omitempty"`
	Format       protocol.StageFormat `json:"format,omitempty" doc:"Of the stage that the round is in"`
	Round        int                  `json:"round"`
	NextRoundAt  *time.Time           `json:"next_round_at,omitempty" doc:"During a break, or a wait for a stage's start time"`
	Entrants     int                  `json:"entrants"`
	ChatOnAir    bool                 `json:"chat_on_air,omitempty" doc:"This stream has talk events"`
	Tables       int                  `json:"tables" doc:"In this round"`
	TablesOpen   int                  `json:"tables_open"`
	Announcement string               `json:"announcement,omitempty" doc:"The latest; after the start, for 10 minutes"`

	Following *Following          `json:"following,omitempty" doc:"Absent until a table has been seated"`
	Standings []protocol.Standing `json:"standings" doc:"The first 10"`
	Series    *protocol.Series    `json:"series,omitempty" doc:"From the final's first game on"`
	Champion  *protocol.Standing  `json:"champion,omitempty"`
}

// Following is the table that a channel shows.
type Following struct {
	rules.Place
	Game   string `json:"game"`
	Pinned bool   `json:"pinned"`
}

// Moves are the secret moves that counted in one closed phase.
type Moves struct {
	Game     string              `json:"game"`
	Step     int                 `json:"step"`
	Round    int                 `json:"round"`
	Phase    protocol.Phase      `json:"phase"`
	Moves    []protocol.SeatMove `json:"moves"`
	ClosedAt time.Time           `json:"closed_at"`
}

// Talk is the latest of a table's chat. Each replaces the last, so a line that was taken off the air is gone from it.
type Talk struct {
	Game     string             `json:"game"`
	Messages []protocol.Message `json:"messages" doc:"The latest 50, oldest first"`
}

// Link is a caster's link, as organisers see it.
type Link struct {
	Number  int       `json:"number"`
	Created time.Time `json:"created"`
	Secret  string    `json:"secret,omitempty" doc:"Given once, when the link is made"`
}

// Desk is the reply of the route /desk: what a caster chooses from. With a link, it is as far behind as the feed.
type Desk struct {
	Organiser   bool        `json:"organiser"`
	MayPin      bool        `json:"may_pin"`
	CasterDelay int         `json:"caster_delay"`
	Links       []Link      `json:"links" doc:"For organisers"`
	Round       int         `json:"round"`
	Total       int         `json:"total" doc:"How many tables the round has"`
	Tables      []DeskTable `json:"tables" doc:"Open tables first, then by their best entrant's rank"`
	Next        string      `json:"next,omitempty"`
}

// DeskTable is a table that can be pinned.
type DeskTable struct {
	rules.Place
	Open  bool                `json:"open"`
	Seats []protocol.Standing `json:"seats" doc:"By rank"`
}

// source is what a stream shows. All viewers of one source on a gateway share one subscription.
type source struct {
	// Game is a finished game, for a source with no Tournament.
	Game       string `json:"game,omitempty"`
	Tournament string `json:"tournament,omitempty"`
	Delayed    bool   `json:"delayed,omitempty"`
	// Fixed is shown instead of the table that the channel follows.
	Fixed rules.Place `json:"fixed,omitzero"`
}

// LogID implements follow.Key.
func (src source) LogID() string { return cmp.Or(src.Tournament, src.Game) }

// DrawInterval is how often a source is drawn. The beat is steady, so that when bytes arrive tells
// nothing of what is happening at the table now.
const DrawInterval = 500 * time.Millisecond

var pictures = follow.Topic[source, picture]{Name: "cast", Interval: DrawInterval}

// picture is all that a source shows at one time, encoded once for every viewer.
type picture struct {
	Channel json.RawMessage `json:"channel,omitempty"`
	tablePicture
	// Ended is the game that the channel has just left, so that those who watched it get its end.
	Ended tablePicture `json:"ended,omitzero"`
	// Issued counts the links ever made, and Valid lists those that are not revoked.
	Issued int   `json:"issued,omitempty"`
	Valid  []int `json:"valid,omitempty"`
}

// tablePicture is one game's part of a picture.
type tablePicture struct {
	Game  string            `json:"game,omitempty"`
	View  json.RawMessage   `json:"view,omitempty"`
	Moves []json.RawMessage `json:"moves,omitempty"`
	Talk  json.RawMessage   `json:"talk,omitempty"`
	// Still is a hash of the view without who has moved. While it stays the same, the event Moved can stand for the view.
	Still string          `json:"still,omitempty"`
	Moved json.RawMessage `json:"moved,omitempty"`
}

// The feeds that a pin may name. With neither, it is for both.
const (
	liveFeed    = "live"
	delayedFeed = "delayed"
)

// request is a caller's question about a tournament. Each query reads the fields that it needs.
type request struct {
	Tournament string `json:"tournament"`
	By         string `json:"by,omitempty"`
	// Link is the hash of the secret that the caller showed.
	Link   string      `json:"link,omitempty"`
	Number int         `json:"number,omitempty"`
	Place  rules.Place `json:"place,omitzero"`
	Feed   string      `json:"feed,omitempty"`
	Limit  int         `json:"limit,omitempty"`
	After  int         `json:"after,omitempty"`
}

var (
	admitQuery   = rpc.Read[request, int]{Name: "cast-admit"}
	choicesQuery = rpc.Read[request, Desk]{Name: "cast-desk"}
	pinQuery     = rpc.Write[request, struct{}]{Name: "cast-pin"}
	issueQuery   = rpc.Write[request, Link]{Name: "cast-issue"}
	revokeQuery  = rpc.Write[request, struct{}]{Name: "cast-revoke"}
)
