package verify

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/record"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// rerun plays a record's moves on a new table. The lines that this table writes must be the record's.
type rerun struct {
	state *domain.State
	// due are the lines that the table has written and the record has yet to match.
	due []record.Line
}

func replay(lines []record.Line) (rounds int, err error) {
	r := &rerun{state: domain.New(lines[0].Game)}
	r.state.OnLine(func(line record.Line, _ []byte) { r.due = append(r.due, line) })
	for i := range lines {
		if err := r.check(lines[i:]); err != nil {
			return 0, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return r.state.Round, nil
}

// check takes the first of the lines. It may look ahead at the rest.
func (r *rerun) check(lines []record.Line) error {
	if len(r.due) == 0 {
		if err := r.play(lines); err != nil {
			return err
		}
	}
	want := r.due[0]
	r.due = r.due[1:]
	return compare(lines[0], want)
}

// play does what a line says that players or organisers did, which makes at least one line due.
func (r *rerun) play(lines []record.Line) error {
	switch line := lines[0]; {
	case r.state.Phase == "":
		return r.create(line, lines[1:])
	case r.state.Finished():
		return errors.New("the record goes on after the game's end")
	case line.Kind == record.Moves:
		return r.playPhase(line, lines[1:])
	case line.Kind == record.Replaced:
		return r.replace(line)
	case line.Kind == record.Reseat:
		return r.reseat(line)
	case line.Kind == record.Outcome && lines[len(lines)-1].Ending == protocol.Aborted:
		return r.state.Evolve(&events.Ended{Ending: protocol.Aborted}, time.Time{})
	}
	return fmt.Errorf("the moves of round %d's %s phase are due, not a %.20q line", r.state.Round, r.state.Phase, lines[0].Kind)
}

func (r *rerun) create(table record.Line, rest []record.Line) error {
	settings := protocol.Settings{Preset: table.Preset, Options: table.Options, Record: table.Record}
	if len(rest) == 1 && (rest[0].Ending == protocol.Abandoned || rest[0].Ending == protocol.Aborted) {
		return r.closeLobby(table, settings, rest[0].Ending)
	}
	request := domain.SeatRequest(protocol.NewTable{Settings: settings, Origin: table.Origin, Seated: table.Players, Seed: table.Seed})
	request.RulesVersion = table.RulesVersion
	if _, err := r.state.Submit(request); err != nil {
		return errors.New(protocol.AsRefusal(err).Detail)
	}
	return nil
}

// closeLobby makes a table that never started.
func (r *rerun) closeLobby(table record.Line, settings protocol.Settings, ending protocol.Ending) error {
	if err := domain.CheckSettings(settings); err != nil {
		return errors.New(protocol.AsRefusal(err).Detail)
	}
	if len(table.Players) > domain.MaxSeats {
		return fmt.Errorf("a table has at most %d seats", domain.MaxSeats)
	}
	log := []events.Event{&events.Created{RulesVersion: table.RulesVersion, Seed: table.Seed, Settings: settings, Origin: table.Origin}}
	for _, sitter := range table.Players {
		log = append(log, &events.Joined{Player: sitter.Player, Bot: sitter.Bot, Entropy: sitter.Entropy})
	}
	for _, event := range append(log, &events.Ended{Ending: ending}) {
		if err := r.state.Evolve(event, time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

func (r *rerun) playPhase(line record.Line, rest []record.Line) error {
	if line.Round != r.state.Round || line.Phase != r.state.Phase {
		return fmt.Errorf("the moves of round %d's %s phase are due, not round %d's %.20q", r.state.Round, r.state.Phase, line.Round, line.Phase)
	}
	moves := line.Moves
	if r.state.Sealed() && line.Phase != protocol.PhaseChoose {
		var possible bool
		moves, possible = standInBallots(r.state, line.Missed, totals(line.Phase, rest))
		if !possible {
			return fmt.Errorf("no legal ballots give the totals of round %d's %s phase", line.Round, line.Phase)
		}
	}
	if err := r.state.PlayPhase(moves); err != nil {
		return fmt.Errorf("round %d, %s: %w", line.Round, line.Phase, err)
	}
	return nil
}

// totals finds what was announced of a vote, in the next outcome.
func totals(phase protocol.Phase, rest []record.Line) []int {
	kind := protocol.HappenedVote
	if phase == protocol.PhaseBoard {
		kind = protocol.HappenedBoarding
	}
	if next := slices.IndexFunc(rest, func(line record.Line) bool { return line.Kind == record.Outcome }); next >= 0 {
		for _, happening := range rest[next].Happenings {
			if happening.Kind == kind {
				return happening.Named
			}
		}
	}
	return nil
}

// replace only checks that a move was legal, since one that was taken back changed nothing.
func (r *rerun) replace(line record.Line) error {
	if r.state.Sealed() {
		return errors.New("a sealed record has no replaced moves")
	}
	if !r.hasSeat(line.Seat) || line.Move == nil {
		return errors.New("a replaced move needs a seat of this table and a move")
	}
	if _, err := r.state.Judge(r.state.MoveRequest(*line.Seat, *line.Move)); err != nil {
		return fmt.Errorf("round %d, seat %d: %s", r.state.Round, *line.Seat, protocol.AsRefusal(err).Detail)
	}
	r.due = append(r.due, record.Line{Kind: record.Replaced, Seat: line.Seat, Move: line.Move})
	return nil
}

func (r *rerun) reseat(line record.Line) error {
	_, seated := r.state.SeatOf(line.Player)
	if !r.hasSeat(line.Seat) || r.state.Seats[*line.Seat].Bot != "" || seated || line.Player == "" {
		return errors.New("only a person's seat can be handed over, and only to someone who has none")
	}
	return r.state.Evolve(&events.Reseated{Seat: *line.Seat, Player: line.Player}, time.Time{})
}

func (r *rerun) hasSeat(seat *int) bool {
	return seat != nil && *seat >= 0 && *seat < len(r.state.Seats)
}
