package live

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
)

const (
	// lookInterval is how soon a headline, such as an announcement, is noticed.
	lookInterval = 250 * time.Millisecond
	// gatherPause lets readers who come at the same time share one look.
	gatherPause = 20 * time.Millisecond
	lookTimeout = 10 * time.Second
	// reportsInterval is how soon organisers hear of a report, which is no part of the log.
	reportsInterval = 2 * time.Second

	// Counts and ranks change with each result. They are sent at a pace that keeps their cost the same
	// for any crowd and field: the longest of these three, and overloadSlowdown times that in an overload.
	fastestPace      = 500 * time.Millisecond
	pacePerReader    = time.Millisecond
	pacePerEntrant   = 20 * time.Microsecond
	overloadSlowdown = 4

	standingsRows = 25
	// playersAtOnce keeps an answer inside one message.
	playersAtOnce = 250
)

// moment is what tells whether a reader is up to date.
type moment struct {
	service.Mark
	names uint64
}

// asHeardBy leaves out what doesn't concern a reader: the chat or, for a reader of the chat, entries and results.
func (m moment) asHeardBy(r *reader) moment {
	if r.topic == eventChat {
		m.Version, m.Entrants = 0, 0
	} else {
		m.Said = 0
	}
	return m
}

// watcher keeps one tournament's readers up to date.
type watcher struct {
	hub     *hub
	id      string
	stop    context.CancelFunc
	readers map[*reader]struct{}
	joined  chan struct{}

	// lastReport is when the newest report was filed, as of reportsAskedAt.
	lastReport, reportsAskedAt time.Time
}

func (w *watcher) run(ctx context.Context) {
	ticks := time.NewTicker(lookInterval)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.joined:
		case <-ticks.C:
		}
		looking, cancel := context.WithTimeout(ctx, lookTimeout)
		err := w.look(looking)
		cancel()
		if err != nil {
			// Pages then ask for themselves, and subscribe again if the cause may pass.
			for _, r := range w.pick(func(*reader) bool { return true }) {
				r.refuse(protocol.AsRefusal(err))
			}
		}
		bus.Pause(ctx, gatherPause)
	}
}

func (w *watcher) pick(wanted func(*reader) bool) (picked []*reader) {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	for r := range w.readers {
		if wanted(r) {
			picked = append(picked, r)
		}
	}
	return picked
}

func (w *watcher) look(ctx context.Context) error {
	gw, began := w.hub.gateway, time.Now()
	now := moment{names: gw.NameEpoch()}
	var err error
	now.Mark, err = service.Ask(ctx, gw.Bus, service.Progress, service.Question{Tournament: w.id})
	if err != nil {
		return err
	}
	organisersPace := max(fastestPace, time.Duration(now.Entrants)*pacePerEntrant)
	pace := max(organisersPace, time.Duration(len(w.pick(func(r *reader) bool { return r.topic == whole })))*pacePerReader)
	if gw.Overloaded() {
		pace *= overloadSlowdown
	}
	due := w.pick(func(r *reader) bool {
		switch {
		case r.seen.Headline != now.Headline && r.topic != eventChat:
			return true
		case r.seen == now.asHeardBy(r):
			return false
		case r.organiser:
			return began.Sub(r.seenAt) >= organisersPace
		default:
			return (r.topic != bulletin || r.seen.names != now.names) && began.Sub(r.seenAt) >= pace
		}
	})
	if err := w.update(ctx, due, now.Version); err != nil {
		return err
	}
	for _, r := range due {
		r.seen, r.seenAt = now.asHeardBy(r), began
	}
	w.tellOfReports(ctx)
	return nil
}

func (w *watcher) update(ctx context.Context, due []*reader, version int) error {
	conn, question := w.hub.gateway.Bus, service.Question{Tournament: w.id, MinVersion: version, Limit: standingsRows}
	ofChat := func(r *reader) bool { return r.topic == eventChat }
	if err := w.updateChat(ctx, slices.DeleteFunc(slices.Clone(due), func(r *reader) bool { return !ofChat(r) }), question); err != nil {
		return err
	}
	due = slices.DeleteFunc(slices.Clone(due), ofChat)
	ofStandings := func(r *reader) bool { return r.topic == standings }
	if err := w.updateTournament(ctx, slices.DeleteFunc(slices.Clone(due), ofStandings), question); err != nil {
		return err
	}
	if !slices.ContainsFunc(due, ofStandings) {
		return nil
	}
	answer, err := service.Ask(ctx, conn, service.Standings, question)
	if err != nil {
		return err
	}
	page, _ := json.Marshal(answer.Page)
	for _, r := range due {
		if ofStandings(r) {
			r.offer(encoded{whole: page}, nil)
		}
	}
	return nil
}

func (w *watcher) updateTournament(ctx context.Context, due []*reader, question service.Question) error {
	if len(due) == 0 {
		return nil
	}
	shared, err := w.overview(ctx, question)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(due, playersAtOnce) {
		yous, err := service.Ask(ctx, w.hub.gateway.Bus, service.Yous, service.Readers{Question: question, Players: playersOf(some)})
		if err != nil {
			return err
		}
		for i, r := range some {
			r.organiser = yous[i].Organiser
			shown := shared
			if r.organiser {
				// An organiser is shown more of the plan.
				if shown, err = w.overview(ctx, service.Question{Tournament: w.id, By: r.player}); err != nil {
					return err
				}
			}
			r.offer(shown, yous[i].Encoded)
		}
	}
	return nil
}

// encoded is a tournament with no You.
type encoded struct {
	whole, withoutCounts []byte
}

func (w *watcher) overview(ctx context.Context, question service.Question) (shown encoded, _ error) {
	t, err := service.Ask(ctx, w.hub.gateway.Bus, service.Overview, question)
	t.You = nil
	shown.whole, _ = json.Marshal(t)
	t.Version, t.Entrants, t.Ready, t.Pending, t.TablesOpen = 0, 0, 0, 0, 0
	shown.withoutCounts, _ = json.Marshal(t)
	return shown, err
}

// tellOfReports has the organisers sent the tournament again when a report is filed, upon which a console reloads its lists.
func (w *watcher) tellOfReports(ctx context.Context) {
	if time.Since(w.reportsAskedAt) < reportsInterval {
		return
	}
	w.reportsAskedAt = time.Now()
	organisers := w.pick(func(r *reader) bool { return r.organiser })
	if len(organisers) == 0 {
		return
	}
	page, err := service.Ask(ctx, w.hub.gateway.Bus, service.Reports, service.Question{Tournament: w.id, By: organisers[0].player, Limit: 1})
	if err != nil || len(page.Reports) == 0 || page.Reports[0].At.Equal(w.lastReport) {
		return
	}
	w.lastReport = page.Reports[0].At
	for _, r := range organisers {
		r.seen, r.gist = moment{}, nil
	}
}
