package archive

import (
	"encoding/base64"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/decider"
)

// storedFile is oddLog as it was first written. Every later release must read it.
const storedFile = `
aGVsbGFwYWdvcy1sb2cvMQqQAQqOuPmKtMnJ9jGxrsafAbQBwK7GnwGGqSUTxDCMJ1gE5WJsI1nNhqklE8QwjCdYBOVibCNZzQIBiqjWuQevAf3PrPMOBgEKASi1L/1EAI4AzQYA8k0r
IUANHADMW7uJ+dU37SssivEPe0EuJCHbvSqmsY0m+OoMFgmvGcfKixgj/Xd94IsgcRAiPvvfa/g40tcOMGKIHhYrJyzd9W1HWDfWjZZPr6VnlWsoOlCDlRooDtFUWDLk4HiCtFSS66Ho
QtIVsGStG23Ju7f8vcbe/AbTdsDDMy4dVOhjjzl0aQ3RJl2zHMafmBYm/2pygNeM4wiFdcQs3vNEhRWArqX3QLFxhEAQAHAIhOEHhoOEAczOg+UBDOgaRiXBqXvmNSAJCwDY9W78624w
sCbKEwwpxC0=`

func oddLog() (log []decider.Stored) {
	const id = "86a92513c4308c275804e5626c2359cd"
	for i, record := range []string{
		`{"format":3,"prior":0,"at":"2027-01-01T07:01:31.1673Z","bus_seq":90,"bus_time":"2027-01-01T07:01:31Z","commands":[{"id":"` + id + `"},{"id":"` + id + `00"}]}`,
		`{"format":1,"prior":1,"at":"2027-01-01T07:01:30.000000001Z","bus_seq":2,"bus_time":"2027-01-01T07:01:32Z","commands":[{"id":"86A92513C4308C275804E5626C2359CD"}]}`,
		`{"format":3,"prior":2,"at":"2027-01-01T07:01:31Z","bus_seq":0,"bus_time":"0001-01-01T00:00:00Z","commands":[{"id":"move"}]}`,
		`{"format":3,"prior":9,"at":"2027-01-01T08:01:31.10+01:00","bus_seq":3,"bus_time":"soon","id":"`,
	} {
		log = append(log, decider.Stored{Key: decider.GameKey("g"), Seq: uint64(5 + i*i), Time: time.Unix(1798786891, int64(7-i)).UTC(), Data: []byte(record)})
	}
	log[1].Trace = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	return log
}

func TestAFileGivesEveryByteBack(t *testing.T) {
	t.Parallel()
	stored, _ := base64.StdEncoding.DecodeString(storedFile)
	for _, file := range [][]byte{encode(oddLog()), stored} {
		log, err := decode(decider.GameKey("g"), file)
		require.NoError(t, err)
		assert.Equal(t, oddLog(), log)
		for size := range len(file) {
			_, err := decode(decider.GameKey("g"), file[:size])
			require.Error(t, err, "cut to %d bytes", size)
		}
	}
}
