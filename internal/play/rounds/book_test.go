package rounds

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func TestTheBookTellsAGameAsItsLogDoes(t *testing.T) {
	t.Parallel()
	kept := 0
	for number := range uint64(24) {
		book := NewBook(nil).(*Book)
		log, fold := gametest.Random(t, number, nil).Log(), domain.Kind.NewFold(gametest.ID)
		for _, stored := range log {
			record, err := domain.Kind.Apply(fold, stored)
			require.NoError(t, err)
			book.Observe(projector.Change{Fold: fold, Record: &record})
		}
		assert.Empty(t, book.playing)
		noted, found := book.kept.GetIfPresent(logEnd{gametest.ID, fold.LastSeq})
		if !found {
			continue
		}
		kept++
		_, want, err := view.Rounds(gametest.ID, log)
		require.NoError(t, err)
		got, err := noted.unpack()
		require.NoError(t, err)
		assert.JSONEq(t, inJSON(t, want), inJSON(t, got), "game %d", number)
	}
	assert.Greater(t, kept, 20)
}

func inJSON(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func TestARoundThatLeftTheStoryUnseenIsLeftToTheLog(t *testing.T) {
	state := &domain.State{Round: 3, Story: []protocol.Round{{Round: 2}, {Round: 3}}}
	revealing := func(rounds ...int) *events.Record {
		var entry events.Entry
		for _, round := range rounds {
			entry.Events = append(entry.Events, &events.Revealed{Round: round})
		}
		return &events.Record{Entries: []events.Entry{entry}}
	}
	assert.True(t, new(notes).follow(state, revealing(3)))
	assert.False(t, new(notes).follow(state, revealing(2, 3)))
}
