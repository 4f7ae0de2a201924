package domain

import (
	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/record"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// The state keeps only the last hash of its record. Whoever wants the lines folds the log with a
// listener, so the export and the hash in the view cannot differ.

// OnLine has each line of the game's record handed to listener, as Evolve comes to it.
func (s *State) OnLine(listener func(line record.Line, text []byte)) { s.listener = listener }

func (s *State) write(line record.Line) {
	if s.unchained {
		return
	}
	text := s.Chain.Append(line)
	if s.listener != nil {
		s.listener(line, text)
	}
}

// journalBefore writes the lines that need what an event is about to overwrite.
func (s *State) journalBefore(event events.Event) {
	switch e := event.(type) {
	case *events.Started:
		s.write(s.tableLine())
	case *events.Moved:
		if earlier := s.Seats[e.Seat].Move; earlier != nil && !s.Sealed() {
			s.write(record.Line{Kind: record.Replaced, Seat: &e.Seat, Move: earlier})
		}
	case *events.PhaseClosed:
		s.write(s.movesLine(e))
	case *events.Revealed:
		if s.Round > 0 {
			s.write(s.outcomeLine())
		}
	case *events.Ended:
		if s.Round == 0 {
			s.write(s.tableLine())
		}
	}
}

func (s *State) journalAfter(event events.Event) {
	switch e := event.(type) {
	case *events.Started:
		seats := s.seatCounts()
		for i := range seats {
			seats[i].Player = s.Seats[i].Player
		}
		s.write(record.Line{Kind: record.Deal, Rules: record.RulesOf(e.Rules), Seats: seats, Hidden: e.Hidden})
	case *events.Shuffled:
		s.write(record.Line{Kind: record.Shuffle, Cards: e.Deck})
	case *events.Revealed:
		line := record.Line{Kind: record.Reveal, Round: e.Round, Cards: e.Island}
		if e.ByLot {
			line.Lot = e.Order
		}
		s.write(line)
	case *events.Reseated:
		s.write(record.Line{Kind: record.Reseat, Seat: &e.Seat, Player: e.Player})
	case *events.Ended:
		if s.Round > 0 {
			s.write(s.outcomeLine())
		}
		s.write(record.Line{Kind: record.End, Ending: e.Ending, Winners: e.Winners})
	}
}

func (s *State) tableLine() record.Line {
	line := record.Line{
		Kind: record.Table, Format: record.Format, Game: s.ID, RulesVersion: s.RulesVersion,
		Commitment: deal.Commitment(s.SeedBytes()), Seed: s.Seed, Origin: s.Origin,
		Preset: s.Settings.Preset, Options: s.Settings.Options, Record: s.Settings.Record,
	}
	for place, seat := range s.Seats {
		line.Players = append(line.Players, protocol.Sitter{Player: seat.Player, Bot: seat.Bot, Entropy: s.Entropy[place]})
	}
	return line
}

func (s *State) movesLine(closed *events.PhaseClosed) record.Line {
	line := record.Line{Kind: record.Moves, Round: s.Round, Phase: s.Phase, Missed: closed.Missed}
	if s.Phase == protocol.PhaseChoose || !s.Sealed() {
		line.Moves = make([]*protocol.Move, len(s.Seats))
		for i := range s.Seats {
			line.Moves[i] = s.Seats[i].Move
		}
	}
	return line
}

func (s *State) outcomeLine() record.Line {
	return record.Line{
		Kind: record.Outcome, Round: s.Round, Happenings: s.Story[len(s.Story)-1].Happenings,
		Wood: new(s.Wood), Seats: s.seatCounts(),
	}
}

func (s *State) seatCounts() []record.Seat {
	seats := make([]record.Seat, len(s.Seats))
	for i, seat := range s.Seats {
		seats[i] = record.Seat{
			Character: seat.Character, Status: seat.Status,
			Life: seat.Life, Water: seat.Water, Food: seat.Food, Built: seat.Built,
		}
	}
	return seats
}
