package routing

import (
	"errors"
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// InMaintenance reports whether an institution, or one route to it, is closed for maintenance at a time.
func (n *Network) InMaintenance(bankCode, route string, at time.Time) bool {
	covers := func(w Window) bool { return w.Covers(at) }
	return slices.ContainsFunc(n.Institutions[bankCode].Maintenance, covers) || slices.ContainsFunc(n.Routes[route].Maintenance, covers)
}

// ClosedForMaintenance reports whether an institution has routes, and all of them are closed for maintenance at a time.
func (n *Network) ClosedForMaintenance(bankCode string, at time.Time) bool {
	routes := n.Institutions[bankCode].Routes()
	isOpen := func(route string) bool { return !n.InMaintenance(bankCode, route, at) }
	return len(routes) > 0 && !slices.ContainsFunc(routes, isOpen)
}

// Window is a time of maintenance: every day between two of the bank's times such as
// 23:50 and 00:10, or once between two RFC 3339 times. It includes From, and excludes To.
type Window struct {
	From Moment `yaml:"from"`
	To   Moment `yaml:"to"`
}

// Moment is one end of a Window: a time of day, or an instant.
type Moment struct {
	daily     bool
	timeOfDay time.Duration
	instant   time.Time
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Moment) UnmarshalText(text []byte) error {
	if clock, err := time.Parse("15:04", string(text)); err == nil {
		*m = Moment{daily: true, timeOfDay: sinceMidnight(clock)}
		return nil
	}
	if m.instant.UnmarshalText(text) != nil {
		return errors.New("maintenance: " + string(text) + " is neither a time of day such as 23:50 nor an RFC 3339 time with its offset")
	}
	return nil
}

func sinceMidnight(at time.Time) time.Duration {
	hour, minute, _ := at.Clock()
	return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
}

func (w Window) check() error {
	daily := w.From.daily && w.To.daily && w.From != w.To
	once := !w.From.instant.IsZero() && w.From.instant.Before(w.To.instant)
	if !daily && !once {
		return errors.New("from and to must be two different times of day, or two RFC 3339 times in order")
	}
	return nil
}

// Covers reports whether a time is in the window.
func (w Window) Covers(at time.Time) bool {
	if !w.From.daily {
		return !at.Before(w.From.instant) && at.Before(w.To.instant)
	}
	now, from, to := sinceMidnight(at.In(calendar.Zone())), w.From.timeOfDay, w.To.timeOfDay
	if from < to {
		return from <= now && now < to
	}
	return from <= now || now < to // over midnight
}
