package api_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/roster/workbook"
)

// BenchmarkWorkbook uploads the largest roster to a real server, as a workbook with shared strings, as Excel saves
// it. Then it uploads one that unpacks past the limit.
func BenchmarkWorkbook(b *testing.B) {
	// The server starts first, or its peak would begin at this process's size.
	server := apptest.StartProcess(b)
	book := excelize.NewFile()
	require.NoError(b, book.SetSheetRow("Sheet1", "A1", &[]any{"Name", "Team", "Rating", "Ref"}))
	for i := range roster.MaxEntrants {
		row := []any{fmt.Sprint("Castaway ", i), fmt.Sprint("Crew ", i/8), 1000.5 + float64(i%900), fmt.Sprint("member-", i)}
		require.NoError(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &row))
	}
	largest, err := book.WriteToBuffer()
	require.NoError(b, err)

	var oversized bytes.Buffer
	archive := zip.NewWriter(&oversized)
	part, err := archive.Create("xl/worksheets/sheet1.xml")
	require.NoError(b, err)
	_, err = part.Write(bytes.Repeat([]byte("<row/>"), workbook.MaxUnpackedBytes/5))
	require.NoError(b, err)
	require.NoError(b, archive.Close())

	for b.Loop() {
		var reply protocol.RosterReply
		event, began := server.SignUp("Organiser").Host(object{}), time.Now()
		event.Post("/roster", largest.Bytes()).OK().Into(&reply)
		b.ReportMetric(time.Since(began).Seconds(), "s/import")
		require.Equal(b, roster.MaxEntrants, reply.Added)

		began = time.Now()
		event.Post("/roster", oversized.Bytes()).Refused(http.StatusRequestEntityTooLarge, protocol.TooLarge)
		b.ReportMetric(time.Since(began).Seconds(), "s/refusal")
	}
	_, peakBytes := server.Usage()
	b.ReportMetric(float64(peakBytes)/(1<<20), "server-peak-MiB")
}
