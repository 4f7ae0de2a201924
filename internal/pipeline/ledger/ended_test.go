package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/testkit/gametest"
)

func TestAGameThatAwaitsItsReleaseIsNotUnfinished(t *testing.T) {
	l := ledger.New(decider.Kinds{decider.Game: domain.Kind})
	for i, stored := range gametest.Random(t, 1, nil).Log() {
		assert.Equal(t, min(i, 1), l.Unfinished())
		_, _, err := l.Apply(stored, nil)
		require.NoError(t, err)
	}
	assert.Len(t, l.Live, 1)
	assert.Zero(t, l.Unfinished())
}
