package notification

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Status is how far a notification has come.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered" // the gateway has accepted it
	Dead      Status = "dead"      // it waits for an operator
	Discarded Status = "discarded" // it was a dead letter for too long, or was out of date before it was sent
)

// Statuses lists every status.
var Statuses = []Status{Pending, Delivered, Dead, Discarded}

// Record is what became of a notification.
type Record struct {
	ID        ID
	Status    Status
	ChangedAt time.Time // unless it is failing or dead, the time that it reports
	NextTryAt *time.Time
	Tries     int
	LastError string
}

// Of returns the notifications about some transfers, legs, batches or devices, newest first.
func Of(ctx context.Context, db postgres.DB, about ...[16]byte) ([]Record, error) {
	owed, err := owedAboutAny(ctx, db, about)
	if err != nil {
		return nil, err
	}
	known, err := readStanding(ctx, db, owed, about)
	records := maps.Clone(known.rows)
	for i := range owed {
		if r, takenUp := known.of(&owed[i]); takenUp {
			records[r.ID] = r
		}
	}
	return slices.SortedFunc(maps.Values(records), func(a, b Record) int { return newestFirst(a.ID, b.ID) }), err
}

// Search says which notifications an operator is looking for. Its zero value finds every notification.
type Search struct {
	Status   Status
	Transfer *id.Transfer
}

// Find returns a page of the notifications that match, newest transfer first, and where the next page starts,
// if there is one. Delivered ones are worked out from the ledger, so a page ends early once MaxExamined subjects have been read.
func (s Search) Find(ctx context.Context, db postgres.DB, after *ID, limit int) (page []Record, next *ID, err error) {
	from := ID{About: uuid.Max}
	if after != nil {
		from = *after
	}
	atOnce := max(limit+2, 50) // the first may have nothing left to show
	for examined := 0; examined < MaxExamined; examined += atOnce {
		candidates, err := s.candidates(ctx, db, from.About, atOnce)
		if err != nil {
			return nil, nil, err
		}
		records, err := Of(ctx, db, candidates...)
		if err != nil {
			return nil, nil, err
		}
		page = append(page, slices.DeleteFunc(records, func(r Record) bool {
			return s.Status != "" && r.Status != s.Status || newestFirst(r.ID, from) <= 0
		})...)
		if len(page) > limit {
			return page[:limit], &page[limit-1].ID, nil
		}
		if len(candidates) < atOnce {
			return page, nil, nil
		}
		from = ID{candidates[atOnce-1], slices.Min(kinds)}
	}
	return page, &from, nil
}

// candidates returns the newest subjects that may have a notification which matches, from one subject down.
func (s Search) candidates(ctx context.Context, db postgres.DB, newest [16]byte, limit int) (found [][16]byte, err error) {
	switch {
	case s.Transfer != nil:
		return [][16]byte{*s.Transfer}, nil
	case s.Status == Dead:
		return queries.On(db).ListSubjectsOfDeadLetters(ctx, newest, limit)
	case s.Status == "" || s.Status == Delivered:
		return queries.On(db).ListSubjectsInLedger(ctx, newest, limit)
	}
	bundles, err := queries.On(db).ListNewestNotificationBundles(ctx, queries.ListNewestNotificationBundlesParams{
		Status: string(s.Status), Newest: newest, MaxRows: limit * len(kinds), // one subject's notifications may each have a bundle
	})
	if err == nil && s.Status == Pending {
		found, err = queries.On(db).ListSubjectsOfRetries(ctx, newest, limit)
	}
	for _, members := range bundles {
		for _, member := range membersOf(members) {
			if slices.Compare(member.About[:], newest[:]) <= 0 {
				found = append(found, member.About)
			}
		}
	}
	found = newestOnce(found)
	return found[:min(len(found), limit)], err
}
