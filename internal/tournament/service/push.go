package service

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/follow"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const (
	standingsRows = 25
	// Counts and ranks change with each result. They are drawn at the longer of these, so that any field costs the same.
	fastestRecount    = 500 * time.Millisecond
	recountPerEntrant = 20 * time.Microsecond
	// reportsInterval is how soon organisers hear of a report, which is no part of the log.
	reportsInterval = 2 * time.Second
)

var (
	// Pushes is what a tournament's pages follow.
	Pushes = follow.Topic[Followed, Picture]{Name: "tournament", Interval: 250 * time.Millisecond}
	// Yous gives the You of each of the players, in their order.
	Yous = rpc.Read[Readers, []You]{Name: "tournament-yous"}
)

// Part is how much of a tournament a reader follows. It is the kind of their topic.
type Part string

// The parts.
const (
	// WholePart is the tournament, with its counts and the reader's rank kept up to date.
	WholePart Part = "tournament"
	// BulletinPart is the same, but not sent for a change of counts or ranks. It is for a player at a table.
	BulletinPart Part = "bulletin"
	// StandingsPart is the first page of the standings.
	StandingsPart Part = "standings"
	// ChatPart is the latest messages of the event's chat.
	ChatPart Part = "event-chat"
)

// Followed is one part of one tournament.
type Followed struct {
	Tournament string `json:"tournament"`
	Part       Part   `json:"part"`
}

// LogID implements follow.Key.
func (f Followed) LogID() string { return f.Tournament }

// Picture is a part as it is the same for all readers.
type Picture struct {
	Mark
	// Data is an event's data, less any You. A chat that is off has none.
	Data json.RawMessage `json:"data,omitempty"`
	// Gist is a hash of the tournament without its counts.
	Gist string `json:"gist,omitempty"`

	drawnAt time.Time
}

// Mark is how far a tournament has come. A part cannot change while it stays the same.
type Mark struct {
	Version int `json:"version"`
	// Headline changes with what everyone should hear at once, and not with each entry or result.
	Headline string `json:"headline"`
	// Edition changes when an entrant's or an organiser's name does.
	Edition string `json:"edition"`
	// Said counts the messages, for the chat.
	Said int `json:"said,omitempty"`
	// Reported changes with each report, for the whole.
	Reported string `json:"reported,omitempty"`
}

// You is a protocol.TournamentYou that a gateway need not decode.
type You struct {
	Encoded   json.RawMessage `json:"you,omitempty"`
	Organiser bool            `json:"organiser,omitempty"`
	InChat    bool            `json:"in_chat,omitempty"`
}

// Readers asks about some players of a tournament.
type Readers struct {
	Question
	Players []string `json:"players"`
}

func (s *Service) draw(ctx context.Context, f Followed, last *Picture) (*Picture, error) {
	t, open := s.tournaments.GetIfPresent(f.Tournament)
	if !open || last == nil {
		var err error
		if t, err = s.OpenFold(ctx, f.Tournament); err != nil {
			return nil, err
		}
	}
	mark, entrants, err := t.mark(ctx, f.Part)
	if err != nil || last != nil && !last.isOutdated(mark, f.Part, entrants) {
		return last, err
	}
	picture := &Picture{Mark: mark, drawnAt: time.Now()}
	return picture, s.drawPart(ctx, t, f.Part, picture)
}

// mark reads only memory, but for the reports.
func (t *Tournament) mark(ctx context.Context, part Part) (mark Mark, entrants int, err error) {
	if part == WholePart {
		mark.Reported = t.lastReport(ctx)
	}
	t.mu.Lock()
	mark.Edition = t.edition
	if part == ChatPart {
		mark.Said = t.pace.said
	}
	t.mu.Unlock()
	err = t.service.partition.Peek(ctx, rules.Log(t.ID), func(fold *decider.Fold) error {
		state, _ := fold.State.(*rules.State)
		mark.Version, entrants = fold.Version, state.Census.Listed
		mark.Headline = fmt.Sprint(state.Status, len(state.Rounds), state.Playing, state.Waiting, state.Finished(), state.Until.Unix(),
			len(state.Audit), len(state.Calls), state.Moderations, t.hasNext.Load())
		return nil
	})
	return mark, entrants, err
}

// reportCheck is what a tournament last found of its newest report.
type reportCheck struct {
	hash string
	at   time.Time
}

func (t *Tournament) lastReport(ctx context.Context) string {
	check := t.reportCheck.Load()
	if check == nil || time.Since(check.at) >= reportsInterval {
		check = &reportCheck{t.service.Reports.LastHash(ctx, t.ID), time.Now()}
		t.reportCheck.Store(check)
	}
	return check.hash
}

func (p *Picture) isOutdated(now Mark, part Part, entrants int) bool {
	butForResults := now
	butForResults.Version = p.Version
	if butForResults != p.Mark {
		return true
	}
	recount := max(fastestRecount, time.Duration(entrants)*recountPerEntrant)
	return now.Version != p.Version && part != ChatPart && time.Since(p.drawnAt) >= recount
}

func (s *Service) drawPart(ctx context.Context, t *Tournament, part Part, picture *Picture) error {
	q := Question{Tournament: t.ID, MinVersion: picture.Version}
	switch part {
	case StandingsPart:
		q.Limit = standingsRows
		answer, err := s.standings(ctx, q)
		picture.Data, _ = json.Marshal(answer.Page)
		return err
	case ChatPart:
		// The owner may read whatever anyone may. Gateways ask who else.
		t.View(func(state *rules.State) { q.By = state.Owner })
		latest, err := s.readChat(ctx, ChatQuestion{Question: q, Latest: true})
		if code := protocol.CodeOf(err); code == protocol.Forbidden || code == protocol.NotSeated {
			return nil
		}
		picture.Data, _ = json.Marshal(latest)
		return err
	default:
		shown, err := s.overview(ctx, q)
		picture.Data, _ = json.Marshal(shown)
		shown.Version, shown.Entrants, shown.Ready, shown.Pending, shown.TablesOpen = 0, 0, 0, 0, 0
		withoutCounts, _ := json.Marshal(shown)
		picture.Gist = ids.Derive(string(withoutCounts))
		return err
	}
}

func (s *Service) yous(ctx context.Context, q Readers) ([]You, error) {
	t, err := s.Open(ctx, q.Tournament)
	if err != nil {
		return nil, err
	}
	yous := make([]*protocol.TournamentYou, len(q.Players))
	t.ViewRanked(q.MinVersion, func(_ *rules.State, board *standings.Board) {
		for i, player := range q.Players {
			yous[i] = t.you(player, board)
		}
	})
	answer := make([]You, len(yous))
	for i, you := range yous {
		if you != nil {
			if err := t.readYou(ctx, q.Players[i], you); err != nil {
				return nil, err
			}
			answer[i].Encoded, _ = json.Marshal(you)
			answer[i].Organiser, answer[i].InChat = you.Organiser, you.Chat != ""
		}
	}
	return answer, nil
}
