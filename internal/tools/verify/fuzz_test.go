package verify_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/record"
	"hellapagos/internal/testkit/gametest"
	"hellapagos/internal/tools/verify"
)

// FuzzRecord also recomputes the chain, or no mutation would get past the hashes to the rules.
func FuzzRecord(f *testing.F) {
	for _, number := range []uint64{0, 2, 8, 10} {
		f.Add(gametest.Random(f, number, nil).Record)
	}
	f.Add([]byte(`{"n":1,"kind":"end","hash":""}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var lines []record.Line
		for text := range bytes.Lines(data) {
			var line record.Line
			if json.Unmarshal(text, &line) == nil {
				lines = append(lines, line)
			}
		}
		for _, input := range [][]byte{data, rechain(lines)} {
			if report, err := verify.Record(input, verify.Kept{}); err == nil {
				require.Len(t, report.Hash, 64)
				require.NotEmpty(t, report.End.Ending)
			}
		}
	})
}
