package rating_test

import (
	"testing"

	"hellapagos/internal/people/rating"
	"hellapagos/internal/protocol"

	"github.com/stretchr/testify/assert"
)

func TestWhichGamesAreRated(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*protocol.Result)
		rated  bool
	}{
		"a quick match":   {func(*protocol.Result) {}, true},
		"a tournament's":  {func(r *protocol.Result) { r.Origin.Kind = protocol.OriginTournament }, true},
		"a private table": {func(r *protocol.Result) { r.Origin = nil }, false},
		"a rematch":       {func(r *protocol.Result) { r.Origin.Kind = protocol.OriginRematch }, false},
		"with a bot":      {func(r *protocol.Result) { r.Seats[2].Bot = true }, false},
		"aborted":         {func(r *protocol.Result) { r.Ending = protocol.Aborted }, false},
	} {
		result := protocol.Result{
			Ending: protocol.Sailed, Origin: &protocol.Origin{Kind: protocol.OriginQuickMatch}, Seats: make([]protocol.SeatResult, 3),
		}
		test.change(&result)
		assert.Equal(t, test.rated, rating.IsRated(result), name)
	}
}
