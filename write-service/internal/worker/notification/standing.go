package notification

import (
	"context"
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// standing says what became of some notifications. The first of these that knows of one decides:
// its own row, a bundle that has it, and a period that covers it. If none does, it has not been taken up.
type standing struct {
	rows    map[ID]Record
	bundled map[ID]Status
	periods []queries.ListNotifiedPeriodsRow
}

// readStanding reads in the order in which a notification moves, from a bundle to a period or
// to a row, so it misses none that is moving. The subjects include those of the notifications.
func readStanding(ctx context.Context, db postgres.DB, owed []Notification, subjects [][16]byte) (s standing, err error) {
	s.rows, s.bundled = map[ID]Record{}, map[ID]Status{}
	if len(owed) > 0 {
		times := make([]time.Time, len(owed))
		for i := range owed {
			times[i] = owed[i].At
		}
		slices.SortFunc(times, time.Time.Compare)
		times = slices.CompactFunc(times, time.Time.Equal) // a commit has one
		bundles, err := queries.On(db).ListNotificationBundlesAt(ctx, times)
		if err != nil {
			return s, err
		}
		for _, b := range bundles {
			s.note(Status(b.Status), membersOf(b.Members))
		}
		if s.periods, err = queries.On(db).ListNotifiedPeriods(ctx, times[len(times)-1], times[0]); err != nil {
			return s, err
		}
	}
	if len(subjects) == 0 {
		return s, nil
	}
	rows, err := queries.On(db).ListNotificationRows(ctx, subjects)
	for _, row := range rows {
		r := Record{ID: ID{row.Subject, Kind(row.Kind)}, Status: Status(row.Status), ChangedAt: row.ChangedAt, Tries: row.Tries, LastError: row.LastError}
		if !row.DueAt.IsZero() {
			r.NextTryAt = &row.DueAt
		}
		s.rows[r.ID] = r
	}
	return s, err
}

// note adds a bundle's members. One that a finished bundle passed on to another has the status of that other.
func (s standing) note(status Status, members []ID) {
	if status != Pending && status != Discarded {
		status = Delivered
	}
	for _, member := range members {
		if known := s.bundled[member]; known != Discarded && (known == "" || status != Delivered) {
			s.bundled[member] = status
		}
	}
}

func (s standing) of(n *Notification) (r Record, takenUp bool) {
	if r, takenUp = s.rows[n.ID]; takenUp {
		return r, true
	}
	if status, bundled := s.bundled[n.ID]; bundled {
		return Record{ID: n.ID, Status: status, ChangedAt: n.At}, true
	}
	for _, p := range s.periods {
		if n.At.After(p.Since) && !n.At.After(p.Through) && events.Partition(n.aggregate(), p.Partitions) == p.Partition {
			return Record{ID: n.ID, Status: Delivered, ChangedAt: n.At}, true
		}
	}
	return r, false
}

// notTakenUp returns the notifications that some subjects call for, and that nobody has taken up.
func notTakenUp(ctx context.Context, db postgres.DB, some subjects) ([]Notification, error) {
	owed, err := owedAbout(ctx, db, some)
	if err != nil {
		return nil, err
	}
	about := make([][16]byte, len(owed))
	for i := range owed {
		about[i] = owed[i].ID.About
	}
	known, err := readStanding(ctx, db, owed, slices.Compact(about))
	return slices.DeleteFunc(owed, func(n Notification) bool {
		_, takenUp := known.of(&n)
		return takenUp
	}), err
}
