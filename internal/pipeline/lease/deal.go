package lease

import (
	"maps"
	"slices"
)

// deal gives each partition's owner, in even shares. A node keeps what it holds, up to its share, as each change of
// owner stops a partition's tables while they are loaded. All who have heard the same beats deal the same.
func deal(partitions int, holds map[string][]int) (owners []string) {
	nodes := slices.Sorted(maps.Keys(holds))
	kept := heldAlone(partitions, holds)

	// 16 among three are 5 each, and one left over. That goes first to a node that has it already.
	share, leftOver := partitions/len(nodes), partitions%len(nodes)
	room := map[string]int{}
	for _, hasMore := range []bool{true, false} {
		for _, node := range nodes {
			if len(kept[node]) > share == hasMore {
				room[node] = share + min(leftOver, 1)
				leftOver = max(leftOver-1, 0)
			}
		}
	}

	owners = make([]string, partitions)
	for node, own := range kept {
		for _, partition := range own[:min(len(own), room[node])] {
			owners[partition] = node
			room[node]--
		}
	}
	for partition := range owners {
		if owners[partition] == "" {
			node := nodes[slices.IndexFunc(nodes, func(node string) bool { return room[node] > 0 })]
			owners[partition] = node
			room[node]--
		}
	}
	return owners
}

// heldAlone lists each node's partitions in order, without those that two hold, as after a freeze.
func heldAlone(partitions int, holds map[string][]int) map[string][]int {
	alone := map[string][]int{}
	for partition := range partitions {
		var holders []string
		for node, held := range holds {
			if slices.Contains(held, partition) {
				holders = append(holders, node)
			}
		}
		if len(holders) == 1 {
			alone[holders[0]] = append(alone[holders[0]], partition)
		}
	}
	return alone
}
