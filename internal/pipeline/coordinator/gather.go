package coordinator

// gathering leaves commands unread until the writes of the last ones are all but done. New writes
// would wait behind those anyway, and meanwhile more of each table's commands arrive to share a record.
type gathering struct {
	inFlight int
	// awaited is fixed at each read, so that later writes, such as an outage's extensions, cannot
	// keep commands unread for longer.
	awaited int
}

func (g *gathering) wrote() { g.inFlight++ }

func (g *gathering) answered() { g.inFlight, g.awaited = g.inFlight-1, g.awaited-1 }

// begin leaves the last write out, so that the stream is never idle, and a lone move holds up nobody.
func (g *gathering) begin() { g.awaited = g.inFlight - 1 }

func (g *gathering) end() { g.awaited = 0 }

func (g *gathering) goesOn() bool { return g.awaited > 0 }
