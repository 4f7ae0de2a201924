package director_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// BenchmarkRoster uploads a roster of -entrants rows to a real server, and reads it back.
func BenchmarkRoster(b *testing.B) {
	var file strings.Builder
	file.WriteString("name,team,rating,ref\n")
	for i := range *entrantsFlag {
		fmt.Fprintf(&file, "Castaway %d,Crew %d,%d.5,member-%d\n", i, i/8, 1000+i%900, i)
	}
	timed := func(unit string, work func()) {
		began := time.Now()
		work()
		b.ReportMetric(time.Since(began).Seconds(), unit)
	}
	for b.Loop() {
		server := apptest.StartProcess(b, "--sync", *syncFlag)
		event := server.SignUp("Organiser").Host(apptest.Object{})
		var first, again protocol.RosterReply
		timed("s/import", func() { event.Post("/roster", file.String()).OK().Into(&first) })
		timed("s/same-again", func() { event.Post("/roster", file.String()).OK().Into(&again) })
		require.Equal(b, []int{*entrantsFlag, 0}, []int{first.Added, again.Added})
		timed("s/links", func() {
			require.Equal(b, *entrantsFlag+1, strings.Count(string(event.Get("/links.csv").OK().Body), "\n"))
		})
		_, peakBytes := server.Usage()
		b.ReportMetric(float64(peakBytes)/(1<<20), "server-peak-MiB")
		server.Restart()
		timed("s/first-read", func() { event.Get("/standings").OK() })
	}
}
