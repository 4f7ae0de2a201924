package service

import (
	"context"
	"encoding/hex"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/weekly"
)

const (
	repeatInterval = 500 * time.Millisecond
	// The bucket is read again now and then, for what the partition's last owner stored while handing it over.
	rescanInterval = time.Minute
	retryInterval  = 5 * time.Second
	// maxDeserted events in a row end a series that everyone has forgotten.
	maxDeserted = 8
)

// sequel is the request to create a series' next tournament.
type sequel struct {
	protocol.NewTournament
	Occurrence rules.Occurrence `json:"occurrence"`
	Organisers []string         `json:"organisers"`
}

var createSequel = rpc.Write[Request[sequel], struct{}]{Name: "tournament-sequel"}

// nextID is the same for whoever creates the next tournament, and cannot be guessed from this one's ID.
func (t *Tournament) nextID() string { return ids.Derive("next", hex.EncodeToString(t.key)) }

// noteRepeat comes before the tournament is created, so that no crash loses a series.
func (s *Service) noteRepeat(ctx context.Context, id string) error {
	err := createOnce(ctx, s.repeats, id, nil)
	s.repeating.Store(id, time.Time{})
	return err
}

// keepRepeating creates the next tournament of each series in the partition when it is due, until ctx ends.
func (s *Service) keepRepeating(ctx context.Context) {
	var scanned time.Time
	for ctx.Err() == nil {
		if time.Since(scanned) > rescanInterval && s.scanRepeats(ctx) == nil {
			scanned = time.Now()
		}
		for key, value := range s.repeating.Range {
			id, _ := key.(string)
			if notBefore, _ := value.(time.Time); time.Now().Before(notBefore) {
				continue
			}
			if err := s.repeatIfDue(ctx, id); err != nil && ctx.Err() == nil {
				s.partition.Telemetry.Log.Warn("a weekly tournament's next one is not created yet", "tournament", id, "error", err)
				s.repeating.Store(id, time.Now().Add(retryInterval))
			}
		}
		bus.Pause(ctx, repeatInterval)
	}
}

func (s *Service) scanRepeats(ctx context.Context) error {
	return s.repeats.Each(ctx, "*", 0, func(id string, _ []byte, _ uint64) error {
		if s.conn.PartitionOf(id) == s.partition.Number {
			s.repeating.LoadOrStore(id, time.Time{})
		}
		return nil
	})
}

// repeatIfDue plans the next tournament in the log, creates it, and only then forgets the series here.
// Each step can be done again.
func (s *Service) repeatIfDue(ctx context.Context, id string) error {
	var waits bool
	err := s.partition.Peek(ctx, keyOf(id), func(fold *decider.Fold) error {
		state, _ := fold.State.(*rules.State)
		waits = state.MayRepeat() && !state.RepeatIsDue(time.Now())
		return nil
	})
	if protocol.CodeOf(err) == protocol.NotFound {
		return nil // It is still being created.
	}
	if err != nil || waits {
		return err
	}
	if err := s.planNext(ctx, id); err != nil {
		return err
	}
	t, err := s.Open(ctx, id)
	if err != nil {
		return err
	}
	t.View(func(state *rules.State) { waits = state.MayRepeat() })
	if waits {
		return nil
	}
	if _, err := s.createNext(ctx, t); err != nil {
		return err
	}
	if err := s.repeats.Delete(ctx, id); err != nil {
		return err
	}
	s.repeating.Delete(id)
	return nil
}

// planNext ends the series instead if it is deserted, or its owner is erased or banned.
func (s *Service) planNext(ctx context.Context, id string) error {
	var owner string
	order, err := read(ctx, s, id, func(t *Tournament) (order rules.Order, _ error) {
		if !t.state.RepeatIsDue(time.Now()) {
			return order, nil
		}
		owner, order = t.state.Owner, rules.NewOrder(rules.PlanRepeat)
		next, err := nextOccurrence(t.state, time.Now())
		order.Occurrence = &next
		return order, err
	})
	if err != nil || order.Type == "" {
		return err
	}
	found, err := s.players.Account(ctx, owner)
	if err != nil {
		return err
	}
	if found.ID == "" || found.IsBanned() || order.Occurrence.Deserted >= maxDeserted {
		order = rules.NewOrder(protocol.DoStopRepeat)
	}
	_, err = s.send(ctx, id, owner, order)
	if protocol.CodeOf(err) == protocol.Conflict {
		return nil // It was stopped or planned meanwhile.
	}
	return err
}

func nextOccurrence(state *rules.State, now time.Time) (rules.Occurrence, error) {
	next := rules.Occurrence{First: state.Occurrence.First}
	zone, err := weekly.Zone(state.Plan.Repeat.Zone)
	if err != nil {
		return next, err
	}
	// One that was put off to just before the next week's time stands in for that one.
	const margin = 12 * time.Hour
	after := now.Add(margin)
	for _, start := range []*time.Time{&state.Occurrence.Start, state.Plan.StartsAt} {
		if start != nil && start.After(after) {
			after = *start
		}
	}
	next.Start = weekly.Next(next.First, zone, after)
	if state.IsDeserted() {
		next.Deserted = state.Occurrence.Deserted + 1
	}
	return next, nil
}

// createNext makes sure that the tournament which is planned exists, and gives its ID, or "" if none is.
func (s *Service) createNext(ctx context.Context, t *Tournament) (string, error) {
	var next *rules.Occurrence
	request := Request[sequel]{Tournament: t.nextID()}
	t.View(func(state *rules.State) {
		next, request.By, request.Body.Organisers = state.Next, state.Owner, state.Organisers
	})
	if next == nil {
		return "", nil
	}
	shown, err := s.overview(ctx, Question{Tournament: t.id, By: request.By})
	if err != nil {
		return "", err
	}
	request.Body.Occurrence, request.Body.NewTournament = *next, CopyOf(shown)
	request.Body.Repeat, request.Body.StartsAt = shown.Repeat, &next.Start
	unlisted, err := s.moderation.IsUnlisted(ctx, t.id)
	if err != nil {
		return "", err
	}
	// What a moderator took off the public list doesn't come back a week later.
	request.Body.Public = request.Body.Public && !unlisted
	_, err = Ask(ctx, s.conn, createSequel, request)
	return request.Tournament, err
}

// CopyOf gives the request that creates a tournament like one that an organiser was shown.
// It doesn't repeat, and has a start only if the original is still waiting for that.
func CopyOf(shown protocol.Tournament) protocol.NewTournament {
	like := protocol.NewTournament{Name: shown.Name, TournamentPlan: shown.TournamentPlan}
	like.Repeat, like.Conditions.HasPassword = nil, false
	if shown.Status != protocol.TournamentOpen || like.StartsAt != nil && like.StartsAt.Before(time.Now()) {
		like.StartsAt = nil
	}
	return like
}

func (s *Service) createSequel(ctx context.Context, r Request[sequel]) (done struct{}, _ error) {
	_, err := s.Open(ctx, r.Tournament)
	if errors.Is(err, errNoTournament) {
		err = s.createFollowing(ctx, r)
	}
	for i := 0; i < len(r.Body.Organisers) && err == nil; i++ {
		order := rules.NewOrder(protocol.DoAddOrganiser)
		order.ID, order.Player = ownID(r.Tournament, "organiser", r.Body.Organisers[i]), r.Body.Organisers[i]
		_, err = s.players.Existing(ctx, order.Player)
		if err == nil {
			err = s.note(ctx, order.Player, r.Tournament)
		}
		if err == nil {
			_, err = s.send(ctx, r.Tournament, r.By, order)
		}
		if refused(err) {
			err = nil // They are erased, or the new tournament's owner has seen to its organisers meanwhile.
		}
	}
	return done, err
}

func (s *Service) createFollowing(ctx context.Context, r Request[sequel]) error {
	if err := s.conn.RequireRoom(); err != nil {
		return err
	}
	// The series goes on without a season that is full, or is not its new owner's.
	if err := s.admitToSeason(ctx, r.Body.Season, r.By, r.Tournament); refused(err) {
		r.Body.Season = ""
	}
	return s.createNew(ctx, Request[protocol.NewTournament]{Tournament: r.Tournament, By: r.By, Body: r.Body.NewTournament}, &r.Body.Occurrence)
}

// stopLater passes a stop on to the series' next tournament, so that the owner can stop it from any of them.
func (s *Service) stopLater(ctx context.Context, r Request[protocol.TournamentCommand]) error {
	t, err := s.Open(ctx, r.Tournament)
	if err != nil {
		return err
	}
	if r.Tournament, err = s.createNext(ctx, t); err != nil || r.Tournament == "" {
		return err
	}
	_, err = Ask(ctx, s.conn, Command, r)
	return err
}

// hideUnmade leaves out a next tournament that is planned, and not yet created.
func (s *Service) hideUnmade(ctx context.Context, shown *protocol.Tournament) error {
	if _, pending := s.repeating.Load(shown.ID); !pending || shown.RepeatedAs == "" {
		return nil
	}
	last, err := s.conn.LastSeq(ctx, keyOf(shown.RepeatedAs))
	if last == 0 {
		shown.RepeatedAs = ""
	}
	return err
}
