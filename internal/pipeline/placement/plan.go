// Package placement spreads the streams' copies and leaders evenly over a NATS cluster that has more nodes than a stream has copies.
package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"hellapagos/internal/pipeline/bus"
)

// Move is one step towards an even spread. It has either Servers or a Leader.
type Move struct {
	// Streams are those that it changes: one, or a partition's two.
	Streams []string
	// Servers are to have their copies.
	Servers []string
	Leader  string
	// Bytes is the most that the new copies take before the old are dropped.
	Bytes uint64
}

// group is streams that belong on the same servers. The first says where that is.
type group []bus.Location

// Obstacle says why nothing may be moved now, or is nil.
func Obstacle(servers []bus.Server, layout bus.Layout) error {
	for _, at := range layout.All() {
		switch {
		case at.PlacedByOperator:
			return fmt.Errorf("%s has a placement of the operator's", at.Stream)
		case at.Leader == "":
			return fmt.Errorf("%s has no leader", at.Stream)
		case at.Moving:
			return fmt.Errorf("%s is being moved", at.Stream)
		case len(at.Behind) > 0:
			return fmt.Errorf("the copy of %s on %s is behind", at.Stream, at.Behind[0])
		}
		for _, name := range at.Servers {
			if !slices.ContainsFunc(servers, func(server bus.Server) bool { return server.Name == name }) {
				return fmt.Errorf("%s does not answer", name)
			}
		}
	}
	return nil
}

// Next is the move to make where there is no Obstacle, or nil if the spread is even. It depends on nothing but its
// arguments, and each move leads on towards the same end, so none is undone, whoever makes the next.
func Next(servers []bus.Server, layout bus.Layout) *Move {
	var partitions, shared []group
	for _, streams := range layout.Partitions {
		partitions = append(partitions, streams)
	}
	for _, stream := range layout.Shared {
		shared = append(shared, group{stream})
	}
	if canMoveCopies(servers) {
		if move := cmp.Or(spreadCopies(servers, partitions), joinCopies(partitions), spreadCopies(servers, shared)); move != nil {
			return move
		}
	}
	return cmp.Or(spreadLeaders(servers, partitions), joinLeaders(partitions), spreadLeaders(servers, shared))
}

// canMoveCopies says that each server has a tag of its own.
func canMoveCopies(servers []bus.Server) bool {
	tags := map[string]bool{"": true}
	for _, server := range servers {
		tags[server.Tag] = true
	}
	return len(tags) == len(servers)+1
}

// spreadCopies takes one copy from a server to one that has at least two fewer.
func spreadCopies(servers []bus.Server, groups []group) *Move {
	copies, zones := map[string]int{}, map[string]string{}
	for _, server := range servers {
		zones[server.Name] = server.Zone
	}
	for _, g := range groups {
		for _, name := range g[0].Servers {
			copies[name]++
		}
	}
	var best *Move
	bestGain := 0
	for _, g := range groups {
		present := g[0].Servers
		for i, from := range present {
			for _, to := range servers {
				gap := copies[from] - copies[to.Name]
				// Of equal gaps, a follower's copy goes first, as no write notices that.
				gain := 2 * gap
				if from == g[0].Leader {
					gain--
				}
				if gap < 2 || gain <= bestGain || slices.Contains(present, to.Name) {
					continue
				}
				wanted := slices.Clone(present)
				wanted[i] = to.Name
				slices.Sort(wanted)
				if countZones(wanted, zones) >= countZones(present, zones) {
					best, bestGain = g.moveTo(wanted), gain
				}
			}
		}
	}
	return best
}

func countZones(servers []string, zones map[string]string) int {
	seen := map[string]bool{}
	for _, name := range servers {
		seen[zones[name]] = true
	}
	return len(seen)
}

// joinCopies brings a partition's commands to its events, so that a lost server touches few partitions.
func joinCopies(groups []group) *Move {
	for _, g := range groups {
		if move := g.moveTo(g[0].Servers); move != nil {
			return move
		}
	}
	return nil
}

func joinLeaders(groups []group) *Move {
	for _, g := range groups {
		if move := g.handLeadTo(g[0].Leader); move != nil {
			return move
		}
	}
	return nil
}

// spreadLeaders takes a lead from a server to one that has at least two fewer. A lead can only go to a server with
// a copy, so this may take a chain: A leads 4, B 3 and C 2, and A shares no group with C. Then B hands one
// to C, and after that A one to B. The search is for the shortest chain, and gives its last link.
func spreadLeaders(servers []bus.Server, groups []group) *Move {
	leads := map[string]int{}
	for _, g := range groups {
		leads[g[0].Leader]++
	}
	// most is the most leads of any server from which a chain of the present length reaches each one.
	most := maps.Clone(leads)
	for range servers {
		further := maps.Clone(most)
		var best *Move
		bestGap := 1
		for _, g := range groups {
			from := g[0].Leader
			for _, to := range g[0].Servers {
				further[to] = max(further[to], most[from])
				if gap := most[from] - leads[to]; to != from && gap > bestGap {
					best, bestGap = g.handLeadTo(to), gap
				}
			}
		}
		if best != nil {
			return best
		}
		most = further
	}
	return nil
}

// moveTo is nil if all of the group's streams are there.
func (g group) moveTo(servers []string) *Move {
	move := &Move{Servers: servers}
	for _, at := range g {
		for _, name := range servers {
			if !slices.Contains(at.Servers, name) {
				move.Bytes += at.Bytes
			}
		}
		if !slices.Equal(at.Servers, servers) {
			move.Streams = append(move.Streams, at.Stream)
		}
	}
	if move.Streams == nil {
		return nil
	}
	return move
}

// handLeadTo is nil if the server leads all of the group's streams that it has.
func (g group) handLeadTo(server string) *Move {
	move := &Move{Leader: server}
	for _, at := range g {
		if at.Leader != server && slices.Contains(at.Servers, server) {
			move.Streams = append(move.Streams, at.Stream)
		}
	}
	if move.Streams == nil {
		return nil
	}
	return move
}
