//go:build linux

package main

import (
	"os"
	"strconv"
	"strings"
)

// ticks is how the machine's processors have spent their time. A virtual machine loses some of it
// to its host's other guests, and that alone can decide a p99.
type ticks struct{ all, stolen int }

func readTicks() ticks {
	stat, _ := os.ReadFile("/proc/stat")
	return parseTicks(string(stat))
}

func parseTicks(stat string) (t ticks) {
	// The eighth figure is steal. Those after it are counted in the first two already.
	const throughSteal = 8
	fields := strings.Fields(stat)
	for i := 1; i <= throughSteal && i < len(fields); i++ {
		t.stolen, _ = strconv.Atoi(fields[i])
		t.all += t.stolen
	}
	return t
}

func (t ticks) percentStolenSince(before ticks) float64 {
	return 100 * float64(t.stolen-before.stolen) / float64(max(t.all-before.all, 1))
}
