package budget

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
)

func accountsOf(limitBytes int64) *accounts {
	return &accounts{usage: bus.Usage{LimitBytes: limitBytes}, byName: map[string]account{}, raised: map[string]int64{}}
}

// spendAll buys tables of bots until it is refused.
func (a *accounts) spendAll(host Payer) (bytes int64) {
	for a.buy(purchase{Host: host, Bytes: TableBytes(5)}) == nil {
		bytes += TableBytes(5)
		a.usage.UsedBytes += TableBytes(5)
	}
	return bytes
}

func TestAPlayerGetsAFifthOfTheRoomAndANetworkAThird(t *testing.T) {
	a := accountsOf(100_000_000)
	room := float64(a.usage.RoomBytes())
	first := Payer{"guest", "192.0.2.1"}
	assert.InEpsilon(t, room/5, a.spendAll(first), 0.01)
	for i := range 100 {
		a.spendAll(Payer{"guest" + strconv.Itoa(i), first.Network})
	}
	assert.InEpsilon(t, room/3, a.usage.UsedBytes, 0.01)
	assert.Equal(t, errNetwork, a.check(Payer{"neighbour", first.Network}, TableBytes(5), somethingNew))
	assert.NoError(t, a.check(first, CommandBytes, peoplesPlay), "their running games can end")
	assert.NoError(t, a.check(Payer{"stranger", "192.0.2.2"}, TableBytes(5), somethingNew))

	unclaimed := purchase{People: []Payer{{Player: "invented"}}, Host: Payer{Player: first.Player}, Bytes: TableBytes(5)}
	assert.Error(t, a.buy(unclaimed))
	a.charge(Payer{"entrant", "192.0.2.3"}, CommandBytes)
	assert.NoError(t, a.buy(purchase{People: []Payer{{Player: "entrant"}}, Host: first, Bytes: TableBytes(4)}), "nobody waits for their host")

	a.now = a.now.Add(halfLife)
	assert.Positive(t, a.spendAll(first))
	a.raised[first.Player] = 40_000_000
	assert.Positive(t, a.spendAll(first))
}

func TestNoNumberOfNetworksTakesTheRoomOfRunningGames(t *testing.T) {
	a := accountsOf(8_000_000)
	for i := range 1000 {
		a.spendAll(Payer{"guest" + strconv.Itoa(i), "network." + strconv.Itoa(i)})
	}
	assert.Equal(t, bus.Roomy, a.usage.Pressure())
	a.usage.UsedBytes = 7_000_000
	a.charge(Payer{"entrant", "192.0.2.3"}, CommandBytes)
	assert.NoError(t, a.buy(purchase{People: []Payer{{Player: "entrant"}}, Bytes: TableBytes(0), Use: peoplesPlay}))
}

func TestAClubOf100PlaysEveryWeekForTwoYearsInOneHallOn1GB(t *testing.T) {
	const tablesANight, gameBytes = 20 * 5, 58_000
	a := accountsOf(1_000_000_000)
	for week := range 104 {
		for table := range tablesANight {
			require.NoError(t, a.buy(purchase{Host: Payer{"member" + strconv.Itoa(table), "192.0.2.1"}, Bytes: gameBytes}), week)
			a.usage.UsedBytes += gameBytes
		}
		a.now = a.now.AddDate(0, 0, 7)
	}
}
