package budget

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/testkit/bustest"
)

// BenchmarkReport gives what one charge costs, with its way over the bus, among 100,000 players.
func BenchmarkReport(b *testing.B) {
	const players, chargesInReport = 100_000, 250
	conn := bustest.New(b)
	s := &service{conn: conn, accounts: accounts{byName: map[string]account{}, raised: map[string]int64{}}}
	stop, err := rpc.Service{reportQuery.By(s.report)}.StartOwner(conn, lease.SingletonPartition)
	require.NoError(b, err)
	defer stop()
	charges := make([]charge, players)
	for i := range charges {
		charges[i] = charge{Payer{Player: ids.New(), Network: fmt.Sprintf("10.%d.%d.0/24", i/256%256, i%256)}, 500}
	}
	for sent := 0; b.Loop(); sent += chargesInReport {
		_, err := reportQuery.AskOwner(b.Context(), conn, lease.SingletonPartition, report{Charges: charges[sent%players:][:chargesInReport]})
		require.NoError(b, err)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*chargesInReport), "µs/charge")
}
