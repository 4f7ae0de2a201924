package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
	"hellapagos/internal/tournament/texts"
)

const (
	maxAnnouncements = 20
	maxRulings       = 20
	maxCalls         = 50
)

func (s *Service) overview(ctx context.Context, q Question) (shown protocol.Tournament, _ error) {
	t, err := s.Open(ctx, q.Tournament)
	if err != nil {
		return shown, err
	}
	var named int
	// The caller's own status is always the newest, so MinVersion need not cost a count of a large field.
	t.ViewRanked(0, func(state *rules.State, board *standings.Board) {
		shown = protocol.Tournament{
			ID: t.ID, Version: t.fold.Version, Status: state.Status, TournamentPlan: state.Plan, Commitment: state.Commitment(), Ruleset: state.Ruleset,
			Official: state.IsOfficial(), TakenDown: state.Down, Feeds: state.Finals(),
			Entrants: state.Census.Listed, Ready: state.Census.Active - state.Census.Resting, Pending: state.Census.Pending, You: t.you(q.By, board),
			Owner: protocol.Person{Player: state.Owner}, Organisers: []protocol.Person{}, Announcements: latest(state, state.Announced),
		}
		named = state.Named
		for _, player := range state.Organisers {
			shown.Organisers = append(shown.Organisers, protocol.Person{Player: player})
		}
		showProgress(state, &shown)
		if len(state.Rounds) > 0 {
			shown.StartedAt = new(state.Rounds[0].Began)
		}
		if state.Next != nil {
			shown.RepeatedAs = t.Key.NextID()
		}
		if state.Finished() {
			// Not before: the seed would tell the deal of a game that is still being aborted.
			shown.Seed = state.Seed
		}
		shown.Series = board.Series(state, &t.register)
		if champion := state.Champion(board.Lines); champion != 0 {
			shown.Champion = new(board.Standing(state, &t.register, champion))
		}
	})
	shown.Name, err = t.Text(ctx, named)
	err = errors.Join(err, t.readAnnouncements(ctx, &shown.Announcements), s.name(ctx, &shown.Owner), t.readPlanTexts(ctx, &shown))
	err = errors.Join(err, s.nameSeason(ctx, &shown), t.hideUnmade(ctx, &shown))
	if shown.You != nil {
		err = errors.Join(err, t.readYou(ctx, q.By, shown.You))
	}
	for i := range shown.Organisers {
		err = errors.Join(err, s.name(ctx, &shown.Organisers[i]))
	}
	return shown, err
}

func (s *Service) name(ctx context.Context, person *protocol.Person) (err error) {
	person.Name, err = s.Players.Name(ctx, person.Player)
	return err
}

func (t *Tournament) readPlanTexts(ctx context.Context, shown *protocol.Tournament) (err error) {
	shown.Description, err = t.load(ctx, texts.DescriptionOf)
	if err == nil && shown.Question != "" {
		shown.Question, err = t.PlanText(ctx, texts.Question)
	}
	if err == nil && shown.Conditions.HasPassword && shown.You != nil && shown.You.Organiser {
		shown.Conditions.Password, err = t.PlanText(ctx, texts.Password)
	}
	return err
}

// hideUnmade leaves out a next tournament that is planned, and not yet created.
func (t *Tournament) hideUnmade(ctx context.Context, shown *protocol.Tournament) error {
	if shown.RepeatedAs == "" || t.hasNext.Load() {
		return nil
	}
	last, err := t.service.Bus.LastSeq(ctx, rules.Log(shown.RepeatedAs))
	if last == 0 {
		shown.RepeatedAs = ""
	} else {
		t.NoteNext()
	}
	return err
}

// NoteNext tells open pages that the series' next tournament exists.
func (t *Tournament) NoteNext() { t.hasNext.Store(true) }

func showProgress(state *rules.State, shown *protocol.Tournament) {
	from, to := state.RoundTables(len(state.Rounds))
	shown.Stage, shown.Round, shown.StageRound, shown.WaitingForGo = state.Stage, len(state.Rounds), state.StageRound, state.Waiting
	shown.Tables, shown.TablesOpen = to-from, state.Open
	if state.Playing {
		shown.RoundBegan = new(state.Rounds[len(state.Rounds)-1].Began)
	}
	if start := state.StageStart(); start.After(time.Now()) && start.After(state.Until) {
		shown.NextRoundAt = &start
		return
	}
	if state.Until.IsZero() {
		return
	}
	until := state.Until
	if state.Status == protocol.TournamentPaused {
		// The clock stands still, so this is when it would run out if it went on now.
		until = until.Add(time.Since(state.PausedAt))
	}
	if state.WaitsForPlayers() {
		shown.WaitsForPlayersUntil = &until
	}
	switch {
	case state.Short:
	case state.Playing:
		shown.ArenaEndsAt = &until
	default:
		shown.NextRoundAt = &until
	}
}

// latest lists the last of some lines of the audit log, newest first, with no text yet.
func latest(state *rules.State, lines []int) []protocol.Announcement {
	list := []protocol.Announcement{}
	for _, number := range slices.Backward(lines[max(0, len(lines)-maxAnnouncements):]) {
		list = append(list, protocol.Announcement{Number: number, At: state.Audit[number-1].At})
	}
	return list
}

// readAnnouncements gives each its text, and drops those that were erased.
func (t *Tournament) readAnnouncements(ctx context.Context, list *[]protocol.Announcement) (err error) {
	for i := 0; i < len(*list) && err == nil; i++ {
		(*list)[i].Text, err = t.Text(ctx, (*list)[i].Number)
	}
	*list = slices.DeleteFunc(*list, func(one protocol.Announcement) bool { return one.Text == "" })
	return err
}

// readYou adds the texts that are the player's alone.
func (t *Tournament) readYou(ctx context.Context, player string, you *protocol.TournamentYou) (err error) {
	var entrant *rules.Entrant
	t.View(func(state *rules.State) {
		// Once they play, their answer is of no more use to them, and a crowd's reads would cost much.
		if e := state.Entrant(state.NumberOf(player)); e != nil && state.Plan.Question != "" && len(e.Tables) == 0 {
			entrant = new(*e)
		}
	})
	if entrant != nil {
		you.Answer, err = t.service.Texts.Answer(ctx, t.ID, *entrant)
	}
	return errors.Join(err, t.readAnnouncements(ctx, &you.Messages))
}

func (t *Tournament) you(player string, board *standings.Board) *protocol.TournamentYou {
	if player == "" {
		return nil
	}
	state := t.state
	you := &protocol.TournamentYou{Owner: player == state.Owner, Organiser: state.IsOrganiser(player), Chat: state.ChatAccess(player, time.Now())}
	if number := state.NumberOf(player); number != 0 {
		e, standing := state.Entrant(number), board.Standing(state, &t.register, number)
		standing.Status, you.Standing = state.StatusOf(e), &standing
		you.Messages, you.Muted, you.Called = latest(state, e.Messages), e.Muted, state.HasCalled(number)
		you.Rulings, you.Qualifier, you.PlaceLost = t.rulingsFor(number), e.Qualifier, e.PlaceLost
		if e.Busy {
			you.Game = rules.GameID(t.ID, state.PlaceOf(int(e.Tables[len(e.Tables)-1])))
		}
	}
	if you.Organiser {
		for _, call := range state.Calls[:min(len(state.Calls), maxCalls)] {
			you.Calls = append(you.Calls, protocol.OrganiserCall{
				Entrant: call.Entrant, Name: t.register.Label(call.Entrant).Name, At: call.At,
				Round: call.Place.Round, Table: call.Place.Table, Game: rules.GameID(t.ID, call.Place),
			})
		}
	}
	return you
}

func (t *Tournament) rulingsFor(entrant int) (rulings []protocol.Ruling) {
	// Cancelling voids the open tables, which is no ruling on them.
	if t.state.Status == protocol.TournamentCancelled {
		return nil
	}
	for _, index := range slices.Backward(t.state.Entrant(entrant).Tables) {
		table := &t.state.Tables[index]
		if (table.Status == protocol.TableVoid || table.Status == protocol.TableCorrected) && len(rulings) < maxRulings {
			place := t.state.PlaceOf(int(index))
			rulings = append(rulings, protocol.Ruling{
				Round: place.Round, Table: place.Table, Game: rules.GameID(t.ID, place),
				Status: table.Status, Won: table.Won.Has(slices.Index(table.Entrants, entrant)),
			})
		}
	}
	return rulings
}
