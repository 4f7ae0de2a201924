package coordinator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/protocol"
)

type novelty struct{ events.Format2 }

func (*novelty) EventType() string { return "novelty" }

// novelties answers every command with an event of format 2.
type novelties struct{ decider.State }

func (novelties) Decide(decider.Command) ([]events.Event, error) {
	return []events.Event{&novelty{}}, nil
}
func (novelties) Evolve(events.Event, time.Time) error { return nil }
func (novelties) Alarm() time.Time                     { return time.Time{} }
func (novelties) Finished() bool                       { return false }

func TestAnEventOfFormat2IsRefusedUntilTheFormatIsRaised(t *testing.T) {
	t.Parallel()
	kind := decider.Kind{Name: decider.Game, Events: events.NewCatalog(&novelty{}), New: func(string) decider.State { return novelties{} }}
	format, now := 1, time.Now()
	core := coordinator.NewCore(coordinator.CoreConfig{Format: func() int { return format }}, ledger.New(decider.Kinds{decider.Game: kind}), 0)

	require.NoError(t, core.Command(bus.Command{Key: keyOf("g"), Seq: 1, Time: now}))
	require.Empty(t, core.Advance(now).Appends)
	core.Loaded(keyOf("g"), nil)
	refusal := core.Advance(now).Verdicts[0].Refusal
	assert.Equal(t, protocol.Conflict, refusal.Code)
	assert.ErrorContains(t, refusal, "hellapagos format --raise")

	format = 2
	require.NoError(t, core.Command(bus.Command{Key: keyOf("g"), Seq: 2, Time: now}))
	record := string(core.Advance(now).Appends[0].Record)
	assert.Contains(t, record, `"format":2`)
	assert.Contains(t, record, `{"type":"novelty"}`)
}
