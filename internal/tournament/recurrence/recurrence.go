// Package recurrence finds when an hourly, daily or weekly event is next held.
package recurrence

import (
	"time"
	_ "time/tzdata" // The image has no zone files.
	"unicode"

	"hellapagos/internal/protocol"
)

// Zone loads the IANA time zone whose clock a series keeps to. It refuses the names that mean the server's own.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || !unicode.IsUpper(rune(name[0])) {
		return nil, protocol.Refuse(protocol.BadOption, "repeat.zone must be a time zone such as Europe/Berlin, not %.40q", name)
	}
	return zone, nil
}

// Next is the first time after a moment that is a whole number of periods after first. Days and weeks keep
// the clock time that first has in the zone.
func Next(first time.Time, every protocol.Period, zone *time.Location, after time.Time) time.Time {
	if every == protocol.EveryHour {
		return first.Add(max(after.Sub(first), 0).Truncate(time.Hour) + time.Hour).UTC()
	}
	days := 1
	if every == protocol.EveryWeek {
		days = 7
	}
	for periods := max(int(after.Sub(first)/(24*time.Hour))/days, 1); ; periods++ {
		if next := daysLater(first.In(zone), days*periods); next.After(after) {
			return next.UTC()
		}
	}
}

// Shift moves a time as far as the clocks of the zone show between two others.
func Shift(moved, from, to time.Time, zone *time.Location) time.Time {
	clock := clockOf(moved.In(zone)).Add(clockOf(to.In(zone)).Sub(clockOf(from.In(zone))))
	return time.Date(clock.Year(), clock.Month(), clock.Day(), clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), zone).UTC()
}

// daysLater moves a time that the clocks skip to after the jump. AddDate alone may move it either way.
func daysLater(local time.Time, days int) time.Time {
	next := local.AddDate(0, 0, days)
	if early := clockOf(local).AddDate(0, 0, days).Sub(clockOf(next)); early > 0 {
		return next.Add(early)
	}
	return next
}

// clockOf is what a wall clock shows, as a time in UTC.
func clockOf(local time.Time) time.Time {
	_, offset := local.Zone()
	return local.UTC().Add(time.Duration(offset) * time.Second)
}
