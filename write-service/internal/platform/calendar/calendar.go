// Package calendar says what day it is at the bank.
package calendar

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // the server may have no database of zones
)

// Seoul is the bank's time zone unless it chooses another. It has no daylight saving time.
var Seoul = time.FixedZone("Asia/Seoul", 9*60*60)

var zone = Seoul

// Zone returns the time zone in which the bank's days begin and end.
func Zone() *time.Location { return zone }

// SetZone chooses the bank's time zone by its IANA name. Call it as the program starts, before anything asks for the day.
func SetZone(name string) error {
	chosen, err := time.LoadLocation(name)
	// PostgreSQL reads an abbreviation such as CET as a fixed offset, and Go as a zone with summer time.
	if err != nil || name != "UTC" && !strings.Contains(name, "/") {
		return errors.New("must be UTC, or an IANA name such as Asia/Seoul or Europe/London")
	}
	if zone = chosen; name == Seoul.String() {
		zone = Seoul
	}
	return nil
}

// DayOf returns the bank's date at an instant, as midnight UTC, which is how a
// PostgreSQL date is read and written.
func DayOf(at time.Time) time.Time {
	year, month, day := at.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// MonthOf returns the first day of the bank's month at an instant, in the form of DayOf.
func MonthOf(at time.Time) time.Time {
	day := DayOf(at)
	return day.AddDate(0, 0, 1-day.Day())
}

// Midnight returns the instant at which a day, as DayOf gives it, starts at the bank.
func Midnight(day time.Time) time.Time { return Instant(day, zone) }

// Instant returns when a zone's clocks show a time, whose own zone is disregarded. As in RFC 5545, a time that
// they show twice means the first, and one that they skip is moved on by the length of the gap.
func Instant(shown time.Time, in *time.Location) time.Time {
	wall := WallTime(shown)
	at := func(near time.Time) time.Time {
		_, offset := near.In(in).Zone()
		return wall.Add(-time.Duration(offset) * time.Second).In(in)
	}
	before, after := at(wall.AddDate(0, 0, -1)), at(wall.AddDate(0, 0, 1))
	if !WallTime(before).Equal(wall) && WallTime(after).Equal(wall) {
		return after
	}
	return before
}

// WallTime returns what the clocks of a time's own zone show, as if that were in UTC.
func WallTime(at time.Time) time.Time {
	_, offset := at.Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}
