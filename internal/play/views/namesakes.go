package views

import (
	"hash/maphash"

	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/protocol"
)

const comparedTables = 2000

// namesakes numbers the seats whose names look alike, as after a quick match or a rename. Comparing
// names takes longer than drawing a frame, so it remembers the outcome, under a hash that holds no name.
type namesakes struct {
	seed     maphash.Seed
	ordinals *cache.Cache[uint64, []int]
}

func newNamesakes() namesakes {
	return namesakes{maphash.MakeSeed(), cache.New[uint64, []int](cache.Options{Size: comparedTables})}
}

func (n namesakes) number(view *protocol.View) {
	if view.InTournament() {
		return
	}
	var hash maphash.Hash
	hash.SetSeed(n.seed)
	for i := range view.Seats {
		_, _ = hash.WriteString(view.Seats[i].Name)
		_ = hash.WriteByte(0)
	}
	view.Number(n.ordinals.GetOrMake(hash.Sum64(), func() []int { return names.Ordinals(view.Names()) }))
}
