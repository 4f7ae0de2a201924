package rules

import (
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
)

// GameScore is what a tournament needs of a finished game.
type GameScore struct {
	Place
	Ending protocol.Ending `json:"ending"`
	// Won boarded the boat. Absent made no move.
	Won    []string `json:"won,omitempty"`
	Absent []string `json:"absent,omitempty"`
	// Ballots is by the positions in Seated.
	Seated  []string      `json:"seated,omitempty"`
	Ballots ballots.Table `json:"ballots,omitempty"`
}

// ScoreOf reads the result of a tournament's game. Whoever made no move wins nothing.
func ScoreOf(result protocol.Result) GameScore {
	score := GameScore{Place: Place{result.Origin.Round, result.Origin.Table}, Ending: result.Ending}
	if result.Ending == protocol.Aborted {
		return score
	}
	for _, seat := range result.Seats {
		score.Seated = append(score.Seated, seat.Player)
		if seat.Moves == 0 && !seat.Bot {
			score.Absent = append(score.Absent, seat.Player)
		} else if seat.Status == protocol.Boarded {
			score.Won = append(score.Won, seat.Player)
		}
	}
	return score
}

func (s *State) countResults(scores []GameScore) facts {
	var caused facts
	seen := make(map[int]bool, len(scores))
	for _, score := range scores {
		index, found := s.IndexOf(score.Place)
		if !found || seen[index] || s.Tables[index].Ending != "" || score.Ending == "" {
			continue
		}
		seen[index] = true
		table := &s.Tables[index]
		ended := &GameEnded{Place: score.Place, Ending: score.Ending, Won: s.seatsOf(table, score.Won), Absent: s.seatsOf(table, score.Absent)}
		caused = append(caused, ended)
		if table.Status == protocol.TableOpen {
			caused = append(caused, s.dropNoShows(table, score.Absent)...)
			caused = append(caused, s.weighBallots(index, score)...)
		}
	}
	return caused
}

// dropNoShows spares an entrant whose link was issued again during the game: the absent player is no longer them.
// It also spares one who rests, and may have been seated just before they said so.
func (s *State) dropNoShows(table *Table, absent []string) facts {
	var caused facts
	for _, player := range absent {
		if position := s.positionOf(table, player); position >= 0 {
			if number := table.Entrants[position]; s.Entrant(number).Out == "" && s.Entrant(number).Player == player && !s.Entrant(number).Resting {
				caused = append(caused, &EntrantMoved{Entrant: number, Out: protocol.EntrantNoShow})
			}
		}
	}
	return caused
}

func (s *State) seatsOf(table *Table, players []string) Seats {
	var seats Seats
	for _, player := range players {
		if position := s.positionOf(table, player); position >= 0 {
			seats |= 1 << position
		}
	}
	return seats
}

// GameEnded is a game's result. It counts only if no organiser has settled the table before.
type GameEnded struct {
	Place
	Ending protocol.Ending `json:"ending"`
	Won    Seats           `json:"won,omitempty"`
	Absent Seats           `json:"absent,omitempty"`
}

func (*GameEnded) EventType() string { return "game_ended" }

func (e *GameEnded) apply(s *State, at time.Time) {
	index, _ := s.IndexOf(e.Place)
	table := &s.Tables[index]
	table.Ending, table.Absent = e.Ending, e.Absent
	s.Live--
	switch {
	case table.Status != protocol.TableOpen:
	case e.Ending == protocol.Aborted:
		s.score(index, protocol.TableVoid, 0, at)
	default:
		s.score(index, protocol.TableCounted, e.Won, at)
	}
}
