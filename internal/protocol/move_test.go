package protocol_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
)

func TestAMoveIsSpelledAsRecordsHoldIt(t *testing.T) {
	for want, move := range map[string]protocol.Move{
		`{"expel":null}`:                    {},
		`{"expel":0}`:                       {Expel: new(0)},
		`{"leave":[1,2]}`:                   {Leave: []int{1, 2}},
		`{"actions":["build"],"swap":true}`: {Actions: []protocol.Action{"build"}, Swap: true},
	} {
		got, err := json.Marshal(move)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}
