// Package series keeps a repeating tournament going. Once one starts, the next is planned in its log and then created.
package series

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/commands"
	"hellapagos/internal/tournament/recurrence"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

// After longestWait a task looks again, and ends if the event was moved or cancelled.
const longestWait = time.Hour

// limits are those of a series, by its period.
var limits = map[protocol.Period]struct {
	// So many deserted events in a row end a series that everyone has forgotten.
	deserted int
	// An event that was put off to within the margin of the next one's time stands in for that one.
	margin time.Duration
}{
	protocol.EveryWeek: {deserted: 8, margin: 12 * time.Hour},
	protocol.EveryDay:  {deserted: 14, margin: 2 * time.Hour},
	protocol.EveryHour: {deserted: 72, margin: 10 * time.Minute},
}

type series struct{ *service.Service }

// Handlers run the series of the service's partition.
func Handlers(tournaments *service.Service) []reactor.Handler {
	s := series{tournaments}
	repeats := func(created *rules.Created) bool { return created.Plan.Repeat != nil }
	starts := func(changed *rules.StatusChanged) bool { return changed.Status == protocol.TournamentRunning }
	marks := func(line *sanction.Acted) bool {
		return line.On == sanction.Tournament && line.Report == "" && !line.Migrated
	}
	return []reactor.Handler{
		reactor.When("plan-repeat", repeats, planAfter[*rules.Created](s)),
		reactor.On("plan-repeat", planAfter[*rules.Scheduled](s)),
		reactor.When("plan-repeat", starts, planAfter[*rules.StatusChanged](s)),
		reactor.On("plan-repeat", planAfter[*rules.PutBack](s)),
		reactor.On("create-repeat", createAfter[*rules.PutBack](s)),
		reactor.When("moderate-repeat", marks, s.passMarkOn),
		reactor.On("create-repeat", createAfter[*rules.RepeatPlanned](s)),
		reactor.On("stop-repeat", service.Opening(tournaments, s.passStopOn)),
	}
}

func createAfter[Event any](s series) func(context.Context, reactor.Cause[Event]) error {
	return service.Opening(s.Service, func(ctx context.Context, t *service.Tournament, _ reactor.Cause[Event]) error {
		return s.createNext(ctx, t)
	})
}

// planAfter leaves the work to the task of a later schedule, if there is one, so that only one waits.
func planAfter[Event any](s series) func(context.Context, reactor.Cause[Event]) error {
	return service.Opening(s.Service, func(ctx context.Context, t *service.Tournament, cause reactor.Cause[Event]) error {
		var superseded bool
		t.View(func(state *rules.State) {
			superseded = slices.ContainsFunc(state.Audit, func(line rules.Audited) bool {
				return line.Action == protocol.DoSchedule && line.Stage == 0 && line.At.After(cause.At)
			})
		})
		if superseded {
			return nil
		}
		return s.plan(ctx, t)
	})
}

// plan ends the series instead if it is deserted, or its owner is erased or banned.
func (s series) plan(ctx context.Context, t *service.Tournament) (err error) {
	var owner string
	var maxDeserted int
	order := rules.NewOrder(rules.PlanRepeat)
	t.View(func(state *rules.State) {
		switch {
		case !state.MayRepeat(), state.Down:
		case time.Now().Before(state.RepeatIsDueAt()):
			err = reactor.LaterError{At: time.Now().Add(min(time.Until(state.RepeatIsDueAt()), longestWait))}
		default:
			owner, maxDeserted = state.Owner, limits[state.Plan.Repeat.Every].deserted
			order.Occurrence, err = nextOccurrence(state, time.Now())
		}
	})
	if err != nil || owner == "" {
		return err
	}
	found, err := s.Players.Account(ctx, owner)
	if err != nil {
		return err
	}
	if found.ID == "" || found.IsBanned() || order.Occurrence.Deserted >= maxDeserted {
		order = rules.NewOrder(protocol.DoStopRepeat)
	}
	_, err = t.Send(ctx, owner, order)
	return protocol.UnlessRefused(err) // It may have been stopped or planned meanwhile.
}

func nextOccurrence(state *rules.State, now time.Time) (*rules.Occurrence, error) {
	next := &rules.Occurrence{First: state.Occurrence.First}
	zone, err := recurrence.Zone(state.Plan.Repeat.Zone)
	if err != nil {
		return next, err
	}
	every := state.Plan.Repeat.Every
	after := now.Add(limits[every].margin)
	for _, start := range []*time.Time{&state.Occurrence.Start, state.Plan.StartsAt} {
		if start != nil && start.After(after) {
			after = *start
		}
	}
	next.Start = recurrence.Next(next.First, every, zone, after)
	if state.IsDeserted() {
		next.Deserted = state.Occurrence.Deserted + 1
	}
	return next, nil
}

// createNext makes sure that the tournament which is planned exists, unless this one is taken down.
func (s series) createNext(ctx context.Context, t *service.Tournament) error {
	var due bool
	t.View(func(state *rules.State) { due = state.Next != nil && !state.Down })
	if !due {
		return nil
	}
	last, err := s.Bus.LastSeq(ctx, rules.Log(t.Key.NextID()))
	if err == nil && last == 0 {
		err = s.createCopy(ctx, t)
	}
	if err == nil {
		t.NoteNext()
	}
	return err
}

func (s series) createCopy(ctx context.Context, t *service.Tournament) error {
	request := service.Request[protocol.NewTournament]{Tournament: t.Key.NextID()}
	var order rules.Order
	var organisers []string
	var listed bool
	t.View(func(state *rules.State) {
		request.By, order.Occurrence, organisers, listed = state.Owner, state.Next, state.Organisers, state.IsListed()
		if state.IsOfficial() {
			order.Moderated = &rules.Moderated{Official: true}
		}
	})
	shown, err := service.Ask(ctx, s.Bus, service.Overview, service.Question{Tournament: t.ID, By: request.By})
	profiles, unread := s.Players.Profiles(ctx, organisers)
	// The tournament's own log may have yet to hear of an unlisting.
	log, unmoderated := sanction.Read(ctx, s.Bus, t.ID)
	if err := cmp.Or(err, unread, unmoderated, s.Bus.RequireRoom()); err != nil {
		return err
	}
	order.Organisers = slices.DeleteFunc(slices.Clone(organisers), func(player string) bool { return profiles[player].Name == "" || profiles[player].Banned })
	request.Body = commands.CopyOf(shown)
	// What a moderator took off the public list doesn't come back with the next one.
	request.Body.Repeat, request.Body.StartsAt, request.Body.Public = shown.Repeat, &order.Occurrence.Start, listed && !log.Unlisted
	request.Body.Stages = commands.MoveStages(shown, order.Occurrence.Start)
	// The series goes on without a season that is full or taken down.
	if err := s.Seasons.Admit(ctx, shown.Season, "", request.Tournament); protocol.UnlessRefused(err) != nil {
		return err
	} else if err != nil {
		request.Body.Season = ""
	}
	return commands.CreateNew(ctx, s.Stores, request, order)
}

// passStopOn lets the owner stop a series from any of its tournaments.
func (s series) passStopOn(ctx context.Context, t *service.Tournament, stopped reactor.Cause[*rules.RepeatStopped]) error {
	if err := s.createNext(ctx, t); err != nil {
		return err
	}
	next := service.Question{Tournament: t.Key.NextID()}
	shown, err := service.Ask(ctx, s.Bus, service.Overview, next)
	if err != nil || shown.Repeat == nil {
		return protocol.UnlessRefused(err)
	}
	stop := protocol.TournamentCommand{Type: protocol.DoStopRepeat, ID: ids.Derive("stop", t.ID)}
	_, err = service.Ask(ctx, s.Bus, commands.Command, service.Request[protocol.TournamentCommand]{Tournament: next.Tournament, By: stopped.By, Body: stop})
	return protocol.UnlessRefused(err)
}

// passMarkOn does to the next of a series, if that exists already, what a moderator has done to this one.
// It holds the same words.
func (s series) passMarkOn(ctx context.Context, cause reactor.Cause[*sanction.Acted]) error {
	t, err := s.OpenFold(ctx, cause.ID)
	if err != nil {
		return protocol.UnlessRefused(err)
	}
	next, unread := s.Bus.LastSeq(ctx, rules.Log(t.Key.NextID()))
	log, err := sanction.Read(ctx, s.Bus, t.ID)
	if err := cmp.Or(unread, err); err != nil || next == 0 || !log.Follows(cause.Event.Action) {
		return err
	}
	line := sanction.Acted{Action: cause.Event.Action, On: sanction.Tournament, At: time.Now().UTC(), By: cause.Event.By}
	_, err = s.Bus.Send(ctx, sanction.Command(t.Key.NextID(), ids.Derive(t.ID, cause.Position), sanction.Order{Act: &line}))
	return err
}
