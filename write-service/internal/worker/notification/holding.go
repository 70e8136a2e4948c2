package notification

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// maxWaiting bounds the first tries that a sender keeps in memory.
const maxWaiting = 4096

// holding is a bundle on which a sender has a lease.
type holding struct {
	leaseEnds time.Time
	left      int // members whose first try has not ended
	failures  []result
}

func (h *holding) end(r result) {
	h.left--
	if !r.answer.accepted() {
		h.failures = append(h.failures, r)
	}
}

// room is how many more first tries the sender wants, to have a second's worth.
func (s *sender) room() int { return min(s.Rate*s.Batch, maxWaiting) - int(s.waiting.Load()) }

// lease gives the sender the first of some new bundles, as many as it has room for, which spares it a claim
// and a second reading of the ledger. The consumer stores them all, and then calls hand.
func (s *sender) lease(bundles []bundle) (taken int) {
	for room := s.room(); taken < len(bundles) && !bundles[taken].bulk && room > 0 && !s.behind.Load(); taken++ {
		bundles[taken].dueAt = bundles[taken].dueAt.Add(bundleLease)
		room -= len(bundles[taken].members)
	}
	return taken
}

func (s *sender) hand(leased, due []bundle) {
	for _, b := range due {
		if b.bulk {
			s.bulkDue.Store(true)
		} else {
			s.behind.Store(true)
		}
	}
	if len(leased) > 0 {
		s.expect(leased)
		s.handed <- leased
	}
}

func (s *sender) expect(live []bundle) {
	for _, b := range live {
		s.waiting.Add(int64(len(b.members)))
	}
}

// hold lines up the first tries of bundles that the sender has leased.
func (s *sender) hold(bundles []bundle) {
	for _, b := range bundles {
		h, lane := &holding{leaseEnds: b.dueAt}, &s.live
		if b.bulk {
			lane = &s.bulk
		}
		var superseded []Notification
		for i := range b.members {
			if n := &b.members[i]; n.superseded {
				superseded = append(superseded, *n)
			} else {
				*lane = append(*lane, delivery{id: n.ID, try: 1, says: n, of: h})
				h.left++
			}
		}
		if !b.bulk {
			s.waiting.Add(-int64(len(superseded)))
		}
		s.held[b.id], s.passed = h, append(s.passed, bundlesOf(superseded, Discarded)...)
	}
}

// release passes the first tries that have not started on to new bundles, for another worker.
func (s *sender) release() {
	for range len(s.handed) {
		s.hold(<-s.handed)
	}
	var unstarted []Notification
	for _, d := range slices.Concat(s.live, s.bulk) {
		d.of.left--
		unstarted = append(unstarted, *d.says)
	}
	s.live, s.bulk, s.passed = nil, nil, append(s.passed, bundlesOf(unstarted, Pending)...)
}

// claim takes work from the database. It looks for bundles that its own consumer has not told it of only when asked to.
func (s *sender) claim(ctx context.Context, look bool) (err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	q := queue{s.Pool}
	if len(s.retries) == 0 && len(s.retried) == 0 {
		// The lease covers the wait for another call to end, the call, and recording it.
		if s.retries, err = q.claim(ctx, min(maxCalls, s.Rate/10+1), 2*s.Gateway.timeout+queryTimeout); err != nil {
			return fmt.Errorf("claim retries: %w", err)
		}
	}
	if room := s.room(); room > 0 && (look || s.behind.Load()) {
		bundles, err := q.claimBundles(ctx, false, room, s.heldIDs())
		if err != nil {
			return fmt.Errorf("claim bundles: %w", err)
		}
		s.behind.Store(len(bundles) > 0)
		s.expect(bundles)
		s.hold(bundles)
	}
	if room := min(s.BulkRate/5+1, maxWaiting) - len(s.bulk); room > 0 && !s.struggling.Load() && (look || s.bulkDue.Load()) {
		bundles, err := q.claimBundles(ctx, true, room, s.heldIDs())
		if err != nil {
			return fmt.Errorf("claim bundles of bulk work: %w", err)
		}
		s.bulkDue.Store(len(bundles) > 0)
		s.hold(bundles)
	}
	return nil
}

func (s *sender) heldIDs() [][16]byte {
	for range len(s.handed) {
		s.hold(<-s.handed)
	}
	return slices.Collect(maps.Keys(s.held))
}

// record stores the results that have been collected, and renews the leases of bundles that are not finished.
func (s *sender) record(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	if len(s.retried) > 0 {
		if err := (queue{s.Pool}).recordResults(ctx, s.retried); err != nil {
			return fmt.Errorf("record the retries: %w", err)
		}
		s.retried = nil
	}
	return errors.Join(s.finish(ctx), s.renew(ctx))
}

func (s *sender) finish(ctx context.Context) error {
	passed := s.passed
	for i := range passed {
		passed[i].id = newBundleID() // an earlier commit of it may have got no answer
	}
	if err := (queue{s.Pool}).add(ctx, passed, nil); err != nil {
		return fmt.Errorf("pass notifications on: %w", err)
	}
	s.passed = nil
	for _, b := range passed {
		if b.status == Discarded {
			discarded.WithLabelValues("out_of_date").Add(float64(len(b.members)))
		}
	}
	var finished [][16]byte
	var failures []result
	for bundle, h := range s.held {
		if h.left == 0 {
			finished, failures = append(finished, bundle), append(failures, h.failures...)
		}
	}
	if len(finished) == 0 {
		return nil
	}
	if err := (queue{s.Pool}).finish(ctx, finished, failures); err != nil {
		return fmt.Errorf("finish bundles: %w", err)
	}
	maps.DeleteFunc(s.held, func(_ [16]byte, h *holding) bool { return h.left == 0 })
	return nil
}

func (s *sender) renew(ctx context.Context) error {
	now := clock.Now()
	var ending [][16]byte
	for bundle, h := range s.held {
		if h.leaseEnds.Sub(now) < bundleLease/2 {
			ending = append(ending, bundle)
		}
	}
	if len(ending) == 0 {
		return nil
	}
	if err := queries.On(s.Pool).RenewNotificationBundles(ctx, now.Add(bundleLease), ending); err != nil {
		return fmt.Errorf("renew leases: %w", err)
	}
	for _, bundle := range ending {
		s.held[bundle].leaseEnds = now.Add(bundleLease)
	}
	return nil
}
