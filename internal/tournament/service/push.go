package service

import (
	"context"
	"encoding/json"
	"fmt"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

// What a gateway asks on behalf of all of its pages that follow a tournament.
var (
	// Progress costs next to nothing, and says whether there is any news.
	Progress = rpc.Read[Question, Mark]{Name: "tournament-progress"}
	// Yous gives the You of each of the players, in their order.
	Yous = rpc.Read[Readers, []You]{Name: "tournament-yous"}
)

// Mark is how far a tournament has come.
type Mark struct {
	Version int `json:"version"`
	// Headline changes with what everyone should hear at once, and not with each entry or result.
	Headline string `json:"headline"`
	Entrants int    `json:"entrants"`
	// Said changes with each message in the event's chat.
	Said int `json:"said,omitempty"`
}

// You is a protocol.TournamentYou that a gateway need not decode. It is empty for a reader with no token.
type You struct {
	Encoded   json.RawMessage `json:"you,omitempty"`
	Organiser bool            `json:"organiser,omitempty"`
	InChat    bool            `json:"in_chat,omitempty"`
}

// Readers asks about some players of a tournament.
type Readers struct {
	Question
	Players []string `json:"players"`
}

func (s *Service) progress(ctx context.Context, q Question) (mark Mark, _ error) {
	if !ids.Valid(q.Tournament) {
		return mark, errNoTournament
	}
	err := s.partition.Peek(ctx, rules.Log(q.Tournament), func(fold *decider.Fold) error {
		state, _ := fold.State.(*rules.State)
		headline := fmt.Sprint(state.Status, len(state.Rounds), state.Playing, state.Waiting, state.Finished(), state.Until.Unix(), len(state.Audit), len(state.Calls), state.Moderations)
		mark = Mark{Version: fold.Version, Headline: headline, Entrants: state.Census.Listed}
		return nil
	})
	if t, open := s.tournaments.GetIfPresent(q.Tournament); open {
		t.View(func(*rules.State) { mark.Said = t.pace.said })
		if t.hasNext.Load() {
			mark.Headline += " next"
		}
	}
	return mark, err
}

func (s *Service) yous(ctx context.Context, q Readers) ([]You, error) {
	t, err := s.Open(ctx, q.Tournament)
	if err != nil {
		return nil, err
	}
	yous := make([]*protocol.TournamentYou, len(q.Players))
	t.ViewRanked(q.MinVersion, func(_ *rules.State, board *standings.Board) {
		for i, player := range q.Players {
			yous[i] = t.you(player, board)
		}
	})
	answer := make([]You, len(yous))
	for i, you := range yous {
		if you != nil {
			if err := t.readYou(ctx, q.Players[i], you); err != nil {
				return nil, err
			}
			answer[i].Encoded, _ = json.Marshal(you)
			answer[i].Organiser, answer[i].InChat = you.Organiser, you.Chat != ""
		}
	}
	return answer, nil
}
