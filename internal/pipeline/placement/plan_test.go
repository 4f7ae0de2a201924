package placement

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
)

func serversIn(zones, count int) (servers []bus.Server) {
	for i := range count {
		name := fmt.Sprintf("n%02d", i)
		servers = append(servers, bus.Server{Name: name, Tag: "node:" + name, Zone: fmt.Sprint("zone:", i%zones)})
	}
	return servers
}

// scatter puts each stream on any three of the servers.
func scatter(random *rand.Rand, servers []bus.Server) (layout bus.Layout) {
	place := func(name string) bus.Location {
		at := bus.Location{Stream: name}
		for _, i := range random.Perm(len(servers))[:3] {
			at.Servers, at.Leader = append(at.Servers, servers[i].Name), servers[i].Name
		}
		slices.Sort(at.Servers)
		return at
	}
	for partition := range 16 {
		layout.Partitions = append(layout.Partitions, []bus.Location{place(fmt.Sprint("EVT", partition)), place(fmt.Sprint("CMD", partition))})
	}
	layout.Shared = []bus.Location{place("STORE"), place("CHAT")}
	return layout
}

// settle makes the moves as NATS would, and counts the copies of event streams that were made.
func settle(t *testing.T, random *rand.Rand, servers []bus.Server, layout bus.Layout) (copied int) {
	t.Helper()
	for moves := 0; ; moves++ {
		require.Less(t, moves, 150, "the moves do not end")
		move := Next(servers, layout)
		if move == nil {
			return copied
		}
		if move.Leader == "" && move.Streams[0][:3] == "EVT" {
			copied++
		}
		for _, streams := range append(slices.Clone(layout.Partitions), layout.Shared) {
			for i := range streams {
				switch at := &streams[i]; {
				case !slices.Contains(move.Streams, at.Stream):
				case move.Leader != "":
					at.Leader = move.Leader
				default:
					if at.Servers = move.Servers; !slices.Contains(at.Servers, at.Leader) {
						at.Leader = at.Servers[random.IntN(3)]
					}
				}
			}
		}
	}
}

func gap(servers []bus.Server, counts map[string]int) int {
	for _, server := range servers {
		counts[server.Name] += 0
	}
	values := slices.Collect(maps.Values(counts))
	return slices.Max(values) - slices.Min(values)
}

func TestAnyLayoutBecomesEvenAndStaysSo(t *testing.T) {
	t.Parallel()
	for seed := range uint64(130) {
		random := rand.New(rand.NewPCG(seed, 0))
		servers := serversIn(1, 4+int(seed%13))
		layout := scatter(random, servers[:3+random.IntN(len(servers)-2)])
		settle(t, random, servers, layout)
		copies, leads := map[string]int{}, map[string]int{}
		for _, streams := range layout.Partitions {
			require.Equal(t, streams[0].Servers, streams[1].Servers)
			require.Equal(t, streams[0].Leader, streams[1].Leader)
			leads[streams[0].Leader]++
			for _, name := range streams[0].Servers {
				copies[name]++
			}
		}
		require.LessOrEqual(t, gap(servers, copies), 1, "seed %d: %v", seed, copies)
		require.LessOrEqual(t, gap(servers, leads), 1, "seed %d: %v", seed, leads)
	}
}

func TestGrowingCopiesNoMoreThanItMustAndKeepsACopyInEachZone(t *testing.T) {
	t.Parallel()
	random, servers := rand.New(rand.NewPCG(1, 0)), serversIn(3, 6)
	layout := scatter(random, servers[:3])
	assert.Equal(t, 24, settle(t, random, servers, layout))
	zones := map[string]string{}
	for _, server := range servers {
		zones[server.Name] = server.Zone
	}
	for _, at := range layout.All() {
		assert.Equal(t, 3, countZones(at.Servers, zones), at)
	}
}

func TestWithoutATagOnEachServerNoCopyMoves(t *testing.T) {
	t.Parallel()
	random, servers := rand.New(rand.NewPCG(1, 0)), serversIn(1, 6)
	servers[5].Tag = ""
	assert.Zero(t, settle(t, random, servers, scatter(random, servers[:3])))
}

func TestNothingMovesUnlessAllIsSound(t *testing.T) {
	t.Parallel()
	servers := serversIn(1, 4)
	for cause, spoil := range map[string]func(*bus.Location){
		"has no leader":       func(at *bus.Location) { at.Leader = "" },
		"is being moved":      func(at *bus.Location) { at.Moving = true },
		"on n01 is behind":    func(at *bus.Location) { at.Behind = []string{"n01"} },
		"n09 does not answer": func(at *bus.Location) { at.Servers[0] = "n09" },
		"of the operator's":   func(at *bus.Location) { at.PlacedByOperator = true },
	} {
		layout := scatter(rand.New(rand.NewPCG(1, 0)), servers)
		require.NoError(t, Obstacle(servers, layout))
		spoil(&layout.Partitions[7][1])
		assert.ErrorContains(t, Obstacle(servers, layout), cause)
	}
}
