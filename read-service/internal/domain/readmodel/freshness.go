package readmodel

import (
	"time"

	"github.com/wonjang/wonjang/shared/clock"
)

// Bound is the greatest age at which a record may be served without being marked stale.
type Bound time.Duration

// Fresh reports whether a record of this age can be served without asking the ledger. It leaves a
// tenth of the bound for the reply to reach the customer. A time in the future says nothing of a
// record's age, but the same tenth is allowed there, since a standby's clock may be a little behind.
func (b Bound) Fresh(age time.Duration) bool {
	margin := time.Duration(b) / 10
	return -margin <= age && age <= time.Duration(b)-margin
}

// Stale reports whether a record of this age is past the bound, or dated in the future.
// One that is close to the bound is neither fresh nor stale.
func (b Bound) Stale(age time.Duration) bool {
	return age > time.Duration(b) || age < -clock.Tolerance
}

// AsOf returns the latest time at which a record in Redis is known to have been current.
//
// A generation starts in the middle of the topic. If a record was known to be current after that,
// every later change to it comes through this generation, so it is current up to the watermark.
// If not, it may be a late duplicate from a paused relay, whose successor went by before the
// generation began.
func AsOf(knownAt, generationStart, watermark time.Time) time.Time {
	if knownAt.After(generationStart) && watermark.After(knownAt) {
		return watermark
	}
	return knownAt
}
