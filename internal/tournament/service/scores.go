package service

import (
	"context"

	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/season"
	"hellapagos/internal/tournament/standings"
)

// scoresPerPage with the longest names fit one message.
const scoresPerPage = 1000

// scores tells a season what each person won. The service's bots, the disqualified and those with no game have no score.
func (s *Service) scores(ctx context.Context, q season.ScoresQuestion) (page season.ScoresPage, _ error) {
	t, err := s.Open(ctx, q.Tournament)
	if err != nil {
		return page, err
	}
	var named int
	var over bool
	describe := func(state *rules.State) {
		named, over = state.Named, state.Status == protocol.TournamentOver
		page = season.ScoresPage{Seq: t.fold.LastSeq, Season: state.Plan.Season, Public: state.Plan.Public, Summary: state.Summary()}
	}
	t.View(describe)
	for counted := !over; !counted; {
		t.ViewRanked(0, func(state *rules.State, board *standings.Board) {
			counted = board.Version == t.fold.Version
			describe(state)
			t.addScores(&page, board, q.After)
		})
	}
	page.Summary.Name, err = t.Text(ctx, named)
	return page, err
}

func (t *Tournament) addScores(page *season.ScoresPage, board *standings.Board, after int) {
	end := min(after+scoresPerPage, len(board.Lines))
	for rank := after + 1; rank <= end; rank++ {
		line := board.Lines[rank-1]
		e := t.state.Entrant(line.Entrant)
		// Someone whose place went to another link may have entered again.
		holder := t.state.NumberOf(e.LastPlayer())
		if e.Bot != "" || line.Games == 0 || line.Status == protocol.EntrantDisqualified || holder != 0 && holder != line.Entrant {
			continue
		}
		score := season.Score{Player: e.LastPlayer(), Points: int(line.Points), Rank: rank, Hidden: e.NameHidden}
		if e.Import != 0 {
			label := t.register.Label(line.Entrant)
			score.RosterName = label.Name
			if label.Ref != "" {
				// A ref alone may be a row's number, which means someone else in the next file.
				score.Member = ids.Derive(label.Ref, names.Skeleton(label.Name))
			}
		}
		page.Scores = append(page.Scores, score)
	}
	if end < len(board.Lines) {
		page.Next = end
	}
}

func (s *Service) nameSeason(ctx context.Context, shown *protocol.Tournament) error {
	if shown.Season == "" {
		return nil
	}
	found, err := s.Seasons.Get(ctx, shown.Season)
	shown.SeasonName = found.Name
	return err
}
