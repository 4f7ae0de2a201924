package director_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

var (
	entrantsFlag = flag.Int("entrants", 1000, "how many entrants the benchmarks have")
	syncFlag     = flag.String("sync", "interval", "the server's --sync in the benchmarks")
)

const (
	benchRounds = 3
	// The crowd asks on a fixed schedule, so that a slow answer delays no later question.
	readInterval = 10 * time.Millisecond
	readsAtOnce  = 256
	benchTimeout = 30 * time.Minute
)

// BenchmarkEvent plays three rounds of bots through a real server, while a crowd reads the standings.
func BenchmarkEvent(b *testing.B) {
	for b.Loop() {
		server := apptest.StartProcess(b, "--sync", *syncFlag)
		event := server.SignUp("Organiser").Host(apptest.Swiss(benchRounds, 5))
		began := time.Now()
		event.Send("add_bots", "count", *entrantsFlag).OK()
		event.Get("/standings").OK()

		ctx, stop := context.WithTimeout(b.Context(), benchTimeout)
		var reads crowd
		var reading sync.WaitGroup
		reading.Go(func() { reads.read(ctx, server.URL+"/v1/tournaments/"+event.ID+"/standings") })
		event.Send("start").OK()
		for poll := time.Tick(250 * time.Millisecond); event.Overview().Status != protocol.TournamentOver; <-poll {
			require.NoError(b, ctx.Err())
		}
		took := time.Since(began)
		stop()
		reading.Wait()

		exportBegan := time.Now()
		rows := strings.Split(strings.TrimSpace(string(event.Get("/standings.csv").OK().Body)), "\n")[1:]
		b.ReportMetric(time.Since(exportBegan).Seconds(), "s/export")
		require.Len(b, rows, *entrantsFlag)
		for _, row := range rows {
			require.Equal(b, fmt.Sprint(benchRounds), strings.Split(row, ",")[3], "everyone played every round")
		}
		cpu, peakBytes := server.Usage()
		b.ReportMetric(took.Seconds(), "s/event")
		b.ReportMetric(cpu.Seconds(), "server-cpu-s")
		b.ReportMetric(float64(peakBytes)/(1<<20), "server-peak-MiB")
		reads.report(b)
	}
}

type crowd struct {
	mu     sync.Mutex
	took   []time.Duration
	failed int
}

// read asks for the first page eight times in ten, and else for a page or a name that nobody has asked for.
func (c *crowd) read(ctx context.Context, url string) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: readsAtOnce, MaxConnsPerHost: readsAtOnce}, Timeout: 10 * time.Second}
	var asking sync.WaitGroup
	defer asking.Wait()
	for due, turn := time.Now(), 0; ctx.Err() == nil; due, turn = due.Add(readInterval), turn+1 {
		time.Sleep(time.Until(due))
		query := ""
		switch turn % 10 {
		case 4:
			query = fmt.Sprint("?after=", rand.IntN(*entrantsFlag))
		case 9:
			query = fmt.Sprint("?q=bot+", rand.IntN(*entrantsFlag))
		}
		asking.Go(func() {
			reply, err := client.Get(url + query)
			if err == nil {
				_, err = io.Copy(io.Discard, reply.Body)
				_ = reply.Body.Close()
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			c.took = append(c.took, time.Since(due))
			if err != nil || reply.StatusCode != http.StatusOK {
				c.failed++
			}
		})
	}
}

func (c *crowd) report(b *testing.B) {
	require.Zero(b, c.failed, "reads of the standings that failed")
	slices.Sort(c.took)
	b.ReportMetric(float64(len(c.took)), "reads")
	for name, share := range map[string]float64{"p50": 0.5, "p99": 0.99, "max": 1} {
		b.ReportMetric(c.took[int(share*float64(len(c.took)-1))].Seconds()*1000, "standings-"+name+"-ms")
	}
}
