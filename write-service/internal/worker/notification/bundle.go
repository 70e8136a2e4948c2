package notification

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	bundleSize  = 256 // so that a row fits in a page
	memberBytes = 17
	// bundleLease is how long a dead worker's bundles wait. A live one renews its leases halfway.
	bundleLease = 10 * time.Second
)

// bundle is some notifications whose ids are stored in one row.
type bundle struct {
	id      [16]byte
	status  Status // Pending or Discarded
	bulk    bool
	dueAt   time.Time
	members []Notification
}

func newBundleID() [16]byte { return id.New[id.Event]() }

// bundlesOf puts notifications into bundles that are due now. Those of bulk work are kept apart.
func bundlesOf(notifications []Notification, status Status) (bundles []bundle) {
	for _, bulk := range []bool{false, true} {
		alike := notifications
		if slices.ContainsFunc(alike, func(n Notification) bool { return n.bulk != bulk }) {
			alike = nil
			for _, n := range notifications {
				if n.bulk == bulk {
					alike = append(alike, n)
				}
			}
		}
		for members := range slices.Chunk(alike, bundleSize) {
			bundles = append(bundles, bundle{id: newBundleID(), status: status, bulk: bulk, dueAt: clock.Now(), members: members})
		}
	}
	return bundles
}

func membersOf(stored []byte) (ids []ID) {
	ids = make([]ID, 0, len(stored)/memberBytes)
	for member := range slices.Chunk(stored, memberBytes) {
		if len(member) == memberBytes && int(member[16]) < len(kinds) {
			ids = append(ids, ID{[16]byte(member), kinds[member[16]]})
		}
	}
	return ids
}

// add stores bundles, and in the same commit the positions that the consumer has reached with them.
func (q queue) add(ctx context.Context, bundles []bundle, reached map[int]position) error {
	if len(bundles) == 0 && len(reached) == 0 {
		return nil
	}
	var add queries.AddNotificationBundlesParams
	for _, b := range bundles {
		ids, members := make([]ID, len(b.members)), make([]byte, 0, memberBytes*len(b.members))
		first, last := b.members[0].At, b.members[0].At
		for i := range b.members {
			n := &b.members[i]
			ids[i], members = n.ID, append(append(members, n.ID.About[:]...), byte(slices.Index(kinds, n.ID.Kind))) //nolint:gosec // there are few kinds
			first, last = earlier(first, n.At), later(last, n.At)
		}
		add.IDs, add.Members, add.Sizes = append(add.IDs, b.id), append(add.Members, members), append(add.Sizes, len(ids))
		add.Newest, add.Oldest = append(add.Newest, slices.MinFunc(ids, newestFirst).About), append(add.Oldest, slices.MaxFunc(ids, newestFirst).About)
		add.FirstAt, add.LastAt, add.DueAt = append(add.FirstAt, first), append(add.LastAt, last), append(add.DueAt, b.dueAt)
		add.Bulk, add.Statuses = append(add.Bulk, b.bulk), append(add.Statuses, string(b.status))
	}
	for partition, p := range reached {
		encoded, err := json.Marshal(p)
		if err != nil {
			return fmt.Errorf("encode the position of partition %d: %w", partition, err)
		}
		add.Partitions, add.Positions = append(add.Partitions, partition), append(add.Positions, encoded)
		add.Epochs, add.Pages = append(add.Epochs, p.Epoch), append(add.Pages, p.Trail.Page)
	}
	return queries.On(q.db).AddNotificationBundles(ctx, add)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// claimBundles leases bundles that are due, other than those held, until they have as many
// members as are wanted. The ledger says again what each member tells.
func (q queue) claimBundles(ctx context.Context, bulk bool, wanted int, held [][16]byte) (claimed []bundle, err error) {
	now, err := clock.Trusted()
	if err != nil {
		return nil, err
	}
	leaseEnds := now.Add(bundleLease)
	rows, err := queries.On(q.db).ClaimNotificationBundles(ctx, queries.ClaimNotificationBundlesParams{
		Bulk: bulk, Now: now, LeaseEnds: leaseEnds, Wanted: wanted, Held: append([][16]byte{}, held...), // nil would be NULL
	})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var all []ID
	for _, row := range rows {
		all = append(all, membersOf(row.Members)...)
	}
	found, err := lookUp(ctx, q.db, all)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		b := bundle{id: row.ID, status: Pending, bulk: bulk, dueAt: leaseEnds}
		for _, member := range membersOf(row.Members) {
			if n, inLedger := found[member]; inLedger {
				b.members = append(b.members, n)
			}
		}
		claimed = append(claimed, b)
	}
	return claimed, nil
}

// finish records that bundles have had their first tries, and gives each failure a row.
func (q queue) finish(ctx context.Context, bundles [][16]byte, failures []result) error {
	var described []ID
	for _, r := range failures {
		if r.says.Data.Description != "" {
			described = append(described, r.id)
		}
	}
	current, err := lookUp(ctx, q.db, described) // an erasure may have taken a description away during the call
	if err != nil {
		return err
	}
	finish := queries.FinishNotificationBundlesParams{Now: clock.Now(), Bundles: bundles, Pauses: make([]time.Duration, len(failures))}
	for i, r := range failures {
		if n, found := current[r.id]; found {
			if r.body, err = n.body(); err != nil {
				return fmt.Errorf("encode %s: %w", n.ID, err)
			}
		}
		finish.Subjects, finish.Kinds = append(finish.Subjects, r.id.About), append(finish.Kinds, string(r.id.Kind))
		finish.Bodies = append(finish.Bodies, r.body)
		finish.Statuses, finish.Answers = append(finish.Statuses, string(r.status())), append(finish.Answers, r.answer.String())
		if r.pause != nil {
			finish.Pauses[i] = *r.pause
		}
	}
	return queries.On(q.db).FinishNotificationBundles(ctx, finish)
}
