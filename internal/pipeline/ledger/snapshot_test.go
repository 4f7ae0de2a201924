package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
)

func kindsOf(state decider.State) decider.Kinds {
	return decider.Kinds{decider.Game: {New: func(string) decider.State { return state }}}
}

func TestASnapshotOutlivesARenamedTypeButNotAChangedField(t *testing.T) {
	t.Parallel()
	type (
		original struct {
			decider.State
			Wood int
		}
		renamed original
		changed struct {
			decider.State
			Wood []int
		}
	)
	snapshot, err := ledger.New(kindsOf(&original{})).Snapshot()
	require.NoError(t, err)
	_, err = ledger.Restore(kindsOf(&renamed{}), snapshot)
	require.NoError(t, err)
	_, err = ledger.Restore(kindsOf(&changed{}), snapshot)
	require.ErrorContains(t, err, "another release's")
}
