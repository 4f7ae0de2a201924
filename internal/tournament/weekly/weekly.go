// Package weekly finds when a weekly event is next held.
package weekly

import (
	"time"
	_ "time/tzdata" // The image has no zone files.
	"unicode"

	"hellapagos/internal/protocol"
)

// Zone loads an IANA time zone. It refuses the names that mean the server's own.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || !unicode.IsUpper(rune(name[0])) {
		return nil, protocol.Refuse(protocol.BadOption, "repeat.zone must be a time zone such as Europe/Berlin, not %.40q", name)
	}
	return zone, nil
}

// Next is the first time after a moment that has the weekday and the clock time that first has in the zone.
func Next(first time.Time, zone *time.Location, after time.Time) time.Time {
	const week = 7 * 24 * time.Hour
	for weeks := max(int(after.Sub(first)/week), 1); ; weeks++ {
		if next := weeksLater(first.In(zone), weeks); next.After(after) {
			return next.UTC()
		}
	}
}

// weeksLater moves a time that the clocks skip to after the jump. AddDate alone may move it either way.
func weeksLater(local time.Time, weeks int) time.Time {
	next := local.AddDate(0, 0, 7*weeks)
	if early := clockOf(local).AddDate(0, 0, 7*weeks).Sub(clockOf(next)); early > 0 {
		return next.Add(early)
	}
	return next
}

// clockOf is what a wall clock shows, as a time in UTC.
func clockOf(local time.Time) time.Time {
	_, offset := local.Zone()
	return local.UTC().Add(time.Duration(offset) * time.Second)
}
