package service

import (
	"context"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// Words gives the public words behind a log's numbers, for a reader that folds the log itself.
var Words = bus.Read[WordsQuestion, WordsAnswer]{Name: "tournament-words"}

// WordsQuestion names entrants, and lines of the audit log that named the tournament or announced something.
type WordsQuestion struct {
	Tournament string `json:"tournament"`
	Entrants   []int  `json:"entrants,omitempty"`
	Lines      []int  `json:"lines,omitempty"`
}

func (q WordsQuestion) about() string { return q.Tournament }

// WordsAnswer is in the question's order.
type WordsAnswer struct {
	Entrants []PublicLabel `json:"entrants"`
	Lines    []string      `json:"lines"`
}

// PublicLabel is what anyone may read of an entrant.
type PublicLabel struct {
	Name     string `json:"name"`
	Team     string `json:"team,omitempty"`
	Namesake bool   `json:"namesake,omitempty"`
}

// publicActions are those whose words everyone reads.
var publicActions = map[protocol.TournamentAction]bool{protocol.DoCreate: true, protocol.DoRename: true, protocol.DoAnnounce: true}

func (d *Desk) lookUpWords(ctx context.Context, q WordsQuestion) (WordsAnswer, error) {
	return read(ctx, d, q.Tournament, func(b *book) (answer WordsAnswer, err error) {
		for _, entrant := range q.Entrants {
			label := b.register.Label(entrant)
			answer.Entrants = append(answer.Entrants, PublicLabel{label.Name, label.Team, b.register.HasNamesake(entrant)})
		}
		answer.Lines = make([]string, len(q.Lines))
		for i, number := range q.Lines {
			if number >= 1 && number <= len(b.state.Audit) && publicActions[b.state.Audit[number-1].Action] {
				if answer.Lines[i], err = b.publicWords(ctx, number); err != nil {
					break
				}
			}
		}
		return answer, err
	})
}
