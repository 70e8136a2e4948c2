// Package calendar says what day it is at the bank.
package calendar

import "time"

// Seoul has no daylight saving time, so the bank's day needs no zone database.
var Seoul = time.FixedZone("Asia/Seoul", 9*60*60)

// DayOf returns the bank's date at an instant, as midnight UTC, which is how a
// PostgreSQL date is read and written.
func DayOf(at time.Time) time.Time {
	year, month, day := at.In(Seoul).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// Midnight returns the instant at which a day, as DayOf gives it, starts in Seoul.
func Midnight(day time.Time) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, Seoul)
}
