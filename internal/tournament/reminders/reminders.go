// Package reminders pushes to a tournament's entrants what they must not miss. One task of the reactor's
// serves all who are concerned by an event, and tells those whom the present state still calls for.
package reminders

import (
	"context"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/play/push"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

const (
	// A round is told of roundLead ahead, or halfway there if its time was set less than twice that ahead.
	roundLead = 5 * time.Minute
	// After longestWait a task looks again, and ends if the round has lost its time.
	longestWait = time.Hour
	// openEnded is how long a push lasts that has no deadline of its own.
	openEnded   = 24 * time.Hour
	tasksAtOnce = 64
)

type reminders struct {
	*service.Service
	pushes *push.Service
	// since is when this process took the partition on. Tables get back the time of an outage before that.
	since time.Time
}

// Handlers send the reminders of the service's partition.
func Handlers(tournaments *service.Service, pushes *push.Service) []reactor.Handler {
	r := reminders{tournaments, pushes, time.Now()}
	handlers := []reactor.Handler{
		reactor.On("push-check-in", service.Opening(tournaments, r.checkIn)),
		// Anyone can invite anyone to a tournament of any name, so only a place that was won is pushed.
		reactor.When("push-qualified", func(e *rules.Invited) bool { return e.Qualifier != "" }, service.Opening(tournaments, r.qualified)),
		reactor.On("push-table", service.Opening(tournaments, r.tablesReady)),
		reactor.When("push-round", func(e *rules.Created) bool { return e.Plan.StartsAt != nil }, roundAfter[*rules.Created](r)),
		reactor.When("push-round", func(e *rules.RoundEnded) bool { return !e.Until.IsZero() }, roundAfter[*rules.RoundEnded](r)),
		reactor.On("push-round", roundAfter[*rules.Scheduled](r)),
		reactor.When("push-round", func(e *rules.StatusChanged) bool { return e.Status == protocol.TournamentRunning }, roundAfter[*rules.StatusChanged](r)),
		reactor.On("push-round", roundAfter[*rules.StageScheduled](r)),
		reactor.On("push-round", roundAfter[*rules.StageReached](r)),
		reactor.On("push-round", roundAfter[*rules.GoGiven](r)),
		reactor.On("push-round", roundAfter[*rules.ClockMoved](r)),
		reactor.On("push-round", roundAfter[*rules.PutBack](r)),
	}
	for i := range handlers {
		handlers[i] = handlers[i].Unawaited().Concurrent(tasksAtOnce)
	}
	return handlers
}

// send tells of one occasion. list runs with the tournament locked, and is not asked while that is taken down.
func (r reminders) send(ctx context.Context, t *service.Tournament, occasion string, list func(*rules.State) []push.Message) error {
	return r.pushes.SendOnce(ctx, func() (messages []push.Message, _ error) {
		t.View(func(state *rules.State) {
			if !state.Down && !state.Ended() {
				messages = list(state)
			}
		})
		name, err := t.Name(ctx)
		for i := range messages {
			messages[i].Name = name
		}
		return messages, err
	}, t.ID, occasion)
}

// toEach addresses a message to the people among the entrants who pass a check.
func toEach(state *rules.State, message push.Message, passes func(number int, status protocol.EntrantStatus) bool) (messages []push.Message) {
	message.URL = "/t/" + state.ID
	for i := range state.Entrants {
		if e := &state.Entrants[i]; e.Bot == "" && e.Player != "" && passes(i+1, state.StatusOf(e)) {
			message.Player = e.Player
			messages = append(messages, message)
		}
	}
	return messages
}

func (r reminders) checkIn(ctx context.Context, t *service.Tournament, cause reactor.Cause[*rules.CheckInOpened]) error {
	return r.send(ctx, t, cause.Position, func(state *rules.State) []push.Message {
		if state.Status != protocol.TournamentOpen {
			return nil
		}
		message := push.Message{Type: push.CheckIn, Deadline: startOr(state, cause.At.Add(openEnded))}
		return toEach(state, message, func(_ int, status protocol.EntrantStatus) bool { return status == protocol.EntrantRegistered })
	})
}

func (r reminders) qualified(ctx context.Context, t *service.Tournament, cause reactor.Cause[*rules.Invited]) error {
	return r.send(ctx, t, cause.Position, func(state *rules.State) (messages []push.Message) {
		deadline := startOr(state, cause.At.Add(openEnded))
		if !deadline.After(cause.At) {
			deadline = cause.At.Add(openEnded) // A final that is overdue waits for its finalists.
		}
		for _, player := range cause.Event.Players {
			if state.QualifierOf(player) != "" {
				messages = append(messages, push.Message{Player: player, Type: push.Qualified, URL: "/t/" + state.ID, Deadline: deadline})
			}
		}
		return messages
	})
}

func startOr(state *rules.State, otherwise time.Time) time.Time {
	if state.Plan.StartsAt == nil {
		return otherwise
	}
	return *state.Plan.StartsAt
}

// roundAfter makes the work for an event that may set a round's time. Several tasks may wait for one round, which is told of once.
func roundAfter[Event any](r reminders) func(context.Context, reactor.Cause[Event]) error {
	return service.Opening(r.Service, func(ctx context.Context, t *service.Tournament, cause reactor.Cause[Event]) error {
		var start time.Time
		var round int
		t.View(func(state *rules.State) { start, round = state.NextRoundAt(), len(state.Rounds)+1 })
		if !time.Now().Before(start) {
			return nil
		}
		if wait := time.Until(start) - min(roundLead, start.Sub(cause.At)/2); wait > 0 {
			return reactor.LaterError{At: time.Now().Add(min(wait, longestWait))}
		}
		return r.roundSoon(ctx, t, round, start)
	})
}

func (r reminders) roundSoon(ctx context.Context, t *service.Tournament, round int, start time.Time) error {
	var board *standings.Board
	t.ViewRanked(0, func(_ *rules.State, ranked *standings.Board) { board = ranked })
	return r.send(ctx, t, strconv.Itoa(round)+" "+start.UTC().String(), func(state *rules.State) []push.Message {
		if !state.NextRoundAt().Equal(start) {
			return nil
		}
		cutIsDue := state.CutIsDue()
		return toEach(state, push.Message{Type: push.RoundSoon, Round: round, Deadline: start}, func(number int, status protocol.EntrantStatus) bool {
			if cutIsDue {
				rank := board.RankOf(number)
				return rank != 0 && board.Lines[rank-1].Qualifies
			}
			if status == protocol.EntrantInvited {
				return state.Entrant(number).Qualifier != ""
			}
			return status == protocol.EntrantActive || status == protocol.EntrantRegistered || status == protocol.EntrantResting
		})
	})
}

func (r reminders) tablesReady(ctx context.Context, t *service.Tournament, cause reactor.Cause[*rules.TablesSeated]) error {
	clockFrom := slices.MaxFunc([]time.Time{cause.At, r.since}, time.Time.Compare)
	return r.send(ctx, t, cause.Position, func(state *rules.State) (messages []push.Message) {
		var message push.Message
		for _, entrants := range cause.Event.Tables {
			first := state.Entrant(entrants[0])
			index := int(first.Tables[len(first.Tables)-1])
			if table := &state.Tables[index]; table.Status != protocol.TableOpen || table.SeatedAt != cause.At.UnixMilli() {
				continue
			}
			place := state.PlaceOf(index)
			if message.Type == "" {
				deadline := clockFrom.Add(domain.FirstPhaseTime(state.NewTable(index).Settings))
				message = push.Message{Type: push.TableReady, Round: place.Round, Deadline: deadline}
			}
			message.URL = "/g/" + rules.GameID(state.ID, place)
			for _, number := range entrants {
				if e := state.Entrant(number); e.Bot == "" && e.Player != "" && e.Out == "" {
					message.Player = e.Player
					messages = append(messages, message)
				}
			}
		}
		return messages
	})
}
