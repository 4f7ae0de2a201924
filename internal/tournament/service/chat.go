package service

import (
	"context"
	"math"
	"time"

	"golang.org/x/time/rate"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	// latestMessages are what a page is sent whenever someone speaks.
	latestMessages = 30
	// From crowdSize entrants on, each waits a second between two messages for every entrantsPerSecond of them.
	crowdSize         = 50
	entrantsPerSecond = 10
	slowest           = 5 * time.Minute
	// In a crowd, all entrants together say no more than can be read.
	crowdMessagesPerSecond = 3
	crowdBurst             = 30
)

// The requests of the event's chat.
var (
	Chat = rpc.Read[ChatQuestion, protocol.EventChat]{Name: "tournament-chat"}
	Say  = rpc.Write[Request[Utterance], protocol.EventMessage]{Name: "tournament-say"}
	// Report files a complaint of someone in the chat.
	Report = rpc.Write[Request[Complaint], struct{}]{Name: "tournament-chat-report"}
)

// ChatQuestion reads the messages that follow After, or the latest ones.
type ChatQuestion struct {
	Question
	Latest bool `json:"latest,omitempty"`
}

// Utterance is a message for the event's chat.
type Utterance struct {
	ID   string `json:"id,omitempty" maxLength:"128" doc:"The client's own key for this message, which makes a retry safe"`
	Text string `json:"text" doc:"Up to 500 characters"`
}

// Complaint is a report of someone in the event's chat.
type Complaint struct {
	Player string `json:"player" doc:"Who is reported"`
	Reason string `json:"reason,omitempty" doc:"Up to 500 characters"`
}

// pace slows a crowd. It is only in memory.
type pace struct {
	crowd   *rate.Limiter
	spokeAt map[string]time.Time
	// said counts the messages, which tells gateways that there are new ones.
	said int
}

func newPace() pace {
	return pace{crowd: rate.NewLimiter(crowdMessagesPerSecond, crowdBurst), spokeAt: map[string]time.Time{}}
}

func slowMode(state *rules.State) time.Duration {
	if state.Census.Listed < crowdSize {
		return 0
	}
	return min(time.Duration(state.Census.Listed/entrantsPerSecond)*time.Second, slowest)
}

func (t *Tournament) checkReader(player string) error {
	switch {
	case t.state.Plan.NoChat:
		return protocol.Because("chat_off").Refuse(protocol.Forbidden, "an organiser has turned this event's chat off")
	case t.state.ChatAccess(player, time.Now()) == "":
		return protocol.Refuse(protocol.NotSeated, "an event's chat is for its entrants and organisers")
	}
	return nil
}

// takeTurn refuses a player who may not post now, or else counts their message.
func (t *Tournament) takeTurn(player string, now time.Time) error {
	switch t.state.ChatAccess(player, now) {
	case "":
		return t.checkReader(player)
	case protocol.ChatMuted:
		return protocol.Because("muted").Refuse(protocol.Forbidden, "an organiser has muted you in this tournament")
	case protocol.ChatSeated:
		return protocol.Because("talk_at_table").Refuse(protocol.Conflict, "while you are seated, talk at your table")
	case protocol.ChatEnded:
		return protocol.Because("chat_closed").Refuse(protocol.Conflict, "the chat closed a day after the event")
	}
	gap := slowMode(t.state)
	if gap == 0 || t.state.IsOrganiser(player) {
		return nil
	}
	if wait := t.pace.spokeAt[player].Add(gap).Sub(now); wait > 0 {
		return protocol.Refuse(protocol.RateLimited, "the chat is slowed for the crowd; wait %.0f seconds", math.Ceil(wait.Seconds()))
	}
	if !t.pace.crowd.AllowN(now, 1) {
		return protocol.Refuse(protocol.RateLimited, "too many are talking at once; try again")
	}
	t.pace.spokeAt[player] = now
	return nil
}

func (s *Service) say(ctx context.Context, r Request[Utterance]) (shown protocol.EventMessage, _ error) {
	t, err := s.Open(ctx, r.Tournament)
	if err != nil {
		return shown, err
	}
	message, err := s.Chat.Post(ctx, chat.Post{Room: t.ID, Player: r.By, ID: r.Body.ID, Text: r.Body.Text}, func() (err error) {
		t.View(func(*rules.State) { err = t.takeTurn(r.By, time.Now()) })
		return err
	})
	if err != nil {
		return shown, err
	}
	t.View(func(*rules.State) {
		t.pace.said++
		shown = t.shownInChat(message)
	})
	return shown, nil
}

// shownInChat names a speaker as the standings do, and not at all once their place has passed to another device.
func (t *Tournament) shownInChat(message protocol.Message) protocol.EventMessage {
	shown := protocol.EventMessage{Message: message, Entrant: t.state.NumberOf(message.Player), Organiser: t.state.IsOrganiser(message.Player)}
	if shown.Entrant != 0 {
		named := protocol.Standing{Entrant: shown.Entrant}
		t.register.Fill(t.state, &named)
		shown.Name, shown.Namesake = named.Name, named.Namesake
	} else if !shown.Organiser {
		shown.Name = ""
	}
	return shown
}

func (s *Service) readChat(ctx context.Context, q ChatQuestion) (shown protocol.EventChat, _ error) {
	t, err := read(ctx, s, q.Tournament, func(t *Tournament) (*Tournament, error) { return t, t.checkReader(q.By) })
	shown.After = uint64(max(q.After, 0))
	if q.Limit == 0 {
		q.Limit = latestMessages
	}
	if err == nil && q.Latest {
		shown.After, err = s.Chat.BeforeLatest(ctx, t.ID, q.Limit)
	}
	if err != nil {
		return shown, err
	}
	page, err := s.Chat.Page(ctx, t.ID, shown.After, q.Limit)
	shown.Messages, shown.Next = make([]protocol.EventMessage, len(page.Messages)), page.Next
	t.View(func(state *rules.State) {
		shown.SlowSeconds, shown.Edition = int(slowMode(state).Seconds()), t.edition
		for i, message := range page.Messages {
			shown.Messages[i] = t.shownInChat(message)
		}
	})
	return shown, err
}

func (s *Service) reportInChat(ctx context.Context, r Request[Complaint]) (struct{}, error) {
	done, err := read(ctx, s, r.Tournament, func(t *Tournament) (done struct{}, _ error) {
		// What was said can still be reported once the chat is off, or the reporter is out.
		if t.state.NumberOf(r.By) == 0 && !t.state.IsOrganiser(r.By) {
			return done, protocol.Refuse(protocol.NotSeated, "only an event's entrants and organisers may report there")
		}
		return done, nil
	})
	if err != nil {
		return done, err
	}
	return done, s.Reports.FileInEventChat(ctx, r.Tournament, r.By, r.Body.Player, r.Body.Reason)
}
