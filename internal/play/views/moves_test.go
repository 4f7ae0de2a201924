package views

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/testkit/gametest"
)

func TestAFrameWithTheMovesIsTheFrameThatWouldBeDrawn(t *testing.T) {
	t.Parallel()
	// A name must not pass for the fields that the moves set.
	name := func(player string) string { return player + `","moved":false,"version":1,` }
	whole, abridged := 0, 0
	for number := range uint64(16) {
		fold := domain.Kind.NewFold(gametest.ID)
		var last drawing
		var held *frames.Frame
		for _, stored := range gametest.Random(t, number, nil).Log() {
			record, err := domain.Kind.Apply(fold, stored)
			require.NoError(t, err)
			state := fold.State.(*domain.State)
			drawn := Draw(state, fold.Version, name)
			moves := last.follow(fold, &record)
			if moves == nil {
				held, last, whole = drawn, drawingOf(fold), whole+1
				continue
			}
			held, abridged = held.With(moves), abridged+1
			require.Equal(t, string(drawn.View("")), string(held.View("")))
			for _, seat := range drawn.Seats {
				require.Equal(t, string(drawn.View(seat.Player)), string(held.View(seat.Player)))
			}
		}
	}
	assert.Greater(t, abridged, whole)
}
