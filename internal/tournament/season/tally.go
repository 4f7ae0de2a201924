package season

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/listing"
)

const eventsAtOnce = 8

// Scores is answered by the service of the tournament's partition.
var Scores = rpc.Read[ScoresQuestion, ScoresPage]{Name: "tournament-scores"}

// ScoresQuestion asks for the scores that follow a rank.
type ScoresQuestion struct {
	Tournament string `json:"tournament"`
	After      int    `json:"after"`
}

// ScoresPage is a tournament as of a record of its log. Only one that is over has scores.
type ScoresPage struct {
	Seq     uint64                     `json:"seq"`
	Season  string                     `json:"season"`
	Public  bool                       `json:"public"`
	Summary protocol.TournamentSummary `json:"summary"`
	Scores  []Score                    `json:"scores"`
	// Next is the After of the next page, or 0.
	Next int `json:"next"`
}

// event is a tournament as it was last read. It never changes.
type event struct {
	seq            uint64
	counts, public bool
	summary        protocol.TournamentSummary
	scores         []Score
}

func (e *event) start() time.Time { return *cmp.Or(e.summary.StartsAt, &e.summary.Created) }

// table is a season at one moment. It never changes.
type table struct {
	season Stored
	events []*event // those that count, by their start
	lines  []*line
	// names is the service's count of changes to names.
	names uint64
}

// tally keeps a season's table up to date.
type tally struct {
	mu      sync.Mutex
	checked time.Time
	read    map[string]*event
	latest  table
}

// tableOf gives a season with all that its tournaments' logs held at the call. Those who ask together share one check.
func (s *Service) tableOf(ctx context.Context, id string) (table, error) {
	asked := time.Now()
	t, err := s.tallies.Get(ctx, id, func(ctx context.Context, id string) (*tally, error) {
		_, err := s.store.Get(ctx, id)
		return &tally{read: map[string]*event{}}, err
	})
	if err != nil {
		return table{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.checked.After(asked) {
		return t.latest, nil
	}
	began, fresh := time.Now(), table{names: s.nameChanges.Load()}
	if fresh.season, err = s.store.Get(ctx, id); err != nil {
		return fresh, err
	}
	if fresh.events, err = s.readEvents(ctx, id, t.read); err != nil {
		return fresh, err
	}
	fresh.lines = t.latest.lines
	if fresh.names != t.latest.names || fresh.season.Best != t.latest.season.Best || !slices.Equal(scored(fresh.events), scored(t.latest.events)) {
		if fresh.lines, err = s.nameLines(ctx, addUp(fresh.events, fresh.season.Best)); err != nil {
			return fresh, err
		}
	}
	t.latest, t.checked = fresh, began
	return fresh, nil
}

func scored(events []*event) []*event {
	return slices.DeleteFunc(slices.Clone(events), func(e *event) bool { return len(e.scores) == 0 })
}

func (s *Service) nameLines(ctx context.Context, lines []*line) ([]*line, error) {
	players := make([]string, len(lines))
	for i, l := range lines {
		players[i] = l.Player
	}
	profiles, err := s.players.Profiles(ctx, players)
	return named(lines, profiles), err
}

// readEvents brings what was read up to date, and gives the events that count.
func (s *Service) readEvents(ctx context.Context, id string, read map[string]*event) ([]*event, error) {
	tournaments, err := listing.InSeason(ctx, s.conn, id)
	if err != nil {
		return nil, err
	}
	events := make([]*event, len(tournaments))
	var reads errgroup.Group
	reads.SetLimit(eventsAtOnce)
	for i, tournament := range tournaments {
		reads.Go(func() (err error) {
			if events[i] = read[tournament.Summary.ID]; events[i] == nil || events[i].seq < tournament.Seq {
				events[i], err = s.readEvent(ctx, id, tournament.Summary.ID)
			}
			return err
		})
	}
	err = reads.Wait()
	for i, tournament := range tournaments {
		read[tournament.Summary.ID] = events[i]
	}
	events = slices.DeleteFunc(events, func(e *event) bool { return e == nil || !e.counts })
	slices.SortFunc(events, func(a, b *event) int {
		return cmp.Or(a.start().Compare(b.start()), a.summary.Created.Compare(b.summary.Created))
	})
	return events, err
}

func (s *Service) readEvent(ctx context.Context, season, id string) (*event, error) {
	var e *event
	for q := (ScoresQuestion{Tournament: id}); ; {
		page, err := Scores.AskOwner(ctx, s.conn, s.conn.PartitionOf(id), q)
		switch {
		case err != nil:
			return nil, err
		case q.After == 0:
			e = &event{seq: page.Seq, counts: page.Season == season && !page.Summary.TakenDown, public: page.Public, summary: page.Summary}
		case page.Seq != e.seq:
			q.After = 0 // A ruling came between two pages.
			continue
		}
		e.scores, q.After = append(e.scores, page.Scores...), page.Next
		if page.Next == 0 || !e.counts {
			return e, nil
		}
	}
}

// stamp changes with anything that could change the ranks.
func (t table) stamp() string {
	parts := []string{strconv.Itoa(t.season.Best), strconv.Itoa(len(t.lines))}
	for _, e := range scored(t.events) {
		parts = append(parts, e.summary.ID, strconv.FormatUint(e.seq, 10))
	}
	return ids.Derive(parts...)
}
