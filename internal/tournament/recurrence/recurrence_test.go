package recurrence_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/recurrence"
)

func TestTheLocalTimeHoldsThroughDaylightSaving(t *testing.T) {
	for name, starts := range map[string][]string{
		"Europe/Berlin":       {"2027-03-24T19:00:00+01:00", "2027-03-31T19:00:00+02:00", "2027-04-07T19:00:00+02:00"},
		"Europe/London":       {"2027-10-27T19:00:00+01:00", "2027-11-03T19:00:00Z"},
		"Australia/Lord_Howe": {"2027-03-31T19:00:00+11:00", "2027-04-07T19:00:00+10:30"},
		"Asia/Tehran":         {"2027-03-18T20:30:00+03:30", "2027-03-25T20:30:00+03:30"},
		// The clocks skip these times once.
		"America/New_York": {"2027-03-07T02:30:00-05:00", "2027-03-14T03:30:00-04:00", "2027-03-21T02:30:00-04:00"},
		"Europe/Paris":     {"2027-03-21T02:30:00+01:00", "2027-03-28T03:30:00+02:00", "2027-04-04T02:30:00+02:00"},
	} {
		zone, err := recurrence.Zone(name)
		require.NoError(t, err)
		first, _ := time.Parse(time.RFC3339, starts[0])
		at := first
		for _, want := range starts[1:] {
			at = recurrence.Next(first, protocol.EveryWeek, zone, at)
			assert.Equal(t, want, at.In(zone).Format(time.RFC3339), name)
		}
	}
}

func TestWeeksThatHavePassedAreLeftOut(t *testing.T) {
	first := time.Date(2027, 1, 6, 19, 0, 0, 0, time.UTC)
	assert.Equal(t, first.AddDate(0, 0, 35), recurrence.Next(first, protocol.EveryWeek, time.UTC, first.AddDate(0, 0, 30)))
}

func TestOnlyRealZonesAreTaken(t *testing.T) {
	for _, name := range []string{"", "Local", "localtime", "Mars/Olympus", "+01:00", "../UTC"} {
		_, err := recurrence.Zone(name)
		assert.Equal(t, protocol.BadOption, protocol.CodeOf(err), name)
	}
}

func TestDaysKeepTheClockAndHoursTheirLength(t *testing.T) {
	berlin, err := recurrence.Zone("Europe/Berlin")
	require.NoError(t, err)
	first := time.Date(2027, 3, 27, 19, 0, 0, 0, berlin) // The clocks go forward that night.
	nextDay := recurrence.Next(first, protocol.EveryDay, berlin, first)
	assert.Equal(t, 23*time.Hour, nextDay.Sub(first))
	assert.Equal(t, 9*time.Hour, recurrence.Next(first, protocol.EveryHour, berlin, first.Add(8*time.Hour)).Sub(first))
	assert.Equal(t, time.Hour, recurrence.Next(first, protocol.EveryHour, berlin, first.Add(-time.Hour)).Sub(first))

	final := recurrence.Shift(first.Add(2*time.Hour), first, nextDay, berlin)
	assert.Equal(t, "2027-03-28T21:00:00+02:00", final.In(berlin).Format(time.RFC3339))
}
