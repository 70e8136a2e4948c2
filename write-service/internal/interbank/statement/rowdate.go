package statement

import (
	"cmp"
	"errors"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

const maxZones = 1000 // that a table remembers

// rowDate is when a row was booked.
type rowDate struct {
	day, at time.Time
	zone    *time.Location
	role    columnRole // of the column that gave the day
}

// readDate reads the current row's best date, and its time.
func (t *table) readDate() (rowDate, error) {
	column, text := t.find(dateRoles...)
	if column < 0 {
		return rowDate{}, Message{Code: noDate}
	}
	when, err := t.dateIn(column, text)
	if err != nil || !when.at.IsZero() {
		return when, err
	}
	// A row may be booked on a later day than it was made, and then its time is not that of the booking.
	if column, text := t.find(dateRoles[when.role+1 : max(when.role+1, valueDateColumn)]...); column >= 0 {
		made, err := t.dateIn(column, text)
		if err != nil || !made.day.Equal(when.day) {
			return when, err
		}
		if when.at = made.at; !when.at.IsZero() {
			return when, nil
		}
	}
	return t.withTime(when)
}

func (t *table) dateIn(column int, text string) (when rowDate, err error) {
	c := &t.columns[column]
	when.role, when.zone = c.role, c.zone
	if when.zone == nil {
		when.zone = t.style.zone
	}
	when.day, when.at, err = dateStyle{when.zone, t.style.order}.parse(text)
	if zone := t.cell(zoneColumn); err == nil && zone != "" {
		when.zone = t.zoneCalled(zone)
		when.day, when.at, err = dateStyle{when.zone, t.style.order}.parse(text)
	}
	if err == nil {
		return when, nil
	}
	if fault, _ := errors.AsType[Message](err); fault.Code == ambiguousDate {
		t.ask(Question{Topic: TopicDateOrder, Heading: c.name, Samples: []string{text}, Message: askDateOrder.with(text).at(t.where())})
		when.day, err = calendar.DayOf(t.Now), nil // any day will do for finding the row's other questions
	}
	return when, err
}

// withTime adds the time of day from a column of its own.
func (t *table) withTime(when rowDate) (_ rowDate, err error) {
	column, text := t.find(timeColumn)
	if column < 0 || text == "-" {
		return when, nil
	}
	if t.cell(zoneColumn) == "" {
		when.zone = cmp.Or(t.columns[column].zone, when.zone)
	}
	style := dateStyle{when.zone, t.style.order}
	if when.day, when.at, err = style.parse(when.day.Format(time.DateOnly) + " " + text); err != nil {
		when.day, when.at, err = style.parse(text) // which may repeat the date
	}
	if err != nil {
		return when, notATime.with(text)
	}
	return when, nil
}

// zoneCalled returns the zone that a cell names. If the name is not known, the layout's zone stands for it.
func (t *table) zoneCalled(name string) *time.Location {
	zone, met := t.zones[name]
	if met {
		return zone
	}
	if zone = parseZone(name); zone == nil {
		zone = t.style.zone
		t.askAboutZone(t.columns[t.columnsOf[zoneColumn][0]].name, name)
	}
	if t.zones == nil || len(t.zones) == maxZones {
		t.zones = map[string]*time.Location{}
	}
	t.zones[name] = zone
	return zone
}

// askAboutZone asks for the zone, unless the layout has one, because some text suggests that it may not be the bank's.
func (t *table) askAboutZone(heading, text string) {
	if t.Layout.Zone != "" {
		return
	}
	q := Question{Topic: TopicZone, Heading: heading, Samples: []string{text}, Message: askZone.with(text).at(t.where())}
	if zoneNamedIn(text) == time.UTC {
		q.Suggestion = "UTC"
	}
	t.ask(q)
}
