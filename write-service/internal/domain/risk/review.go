package risk

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
)

// ReviewStatus is where a review stands.
type ReviewStatus string

// The statuses of a review.
const (
	Pending   ReviewStatus = "pending"
	Approved  ReviewStatus = "approved"
	Rejected  ReviewStatus = "rejected"
	Expired   ReviewStatus = "expired"
	Cancelled ReviewStatus = "cancelled" // its transfer was
)

// ReviewStatuses lists them all.
var ReviewStatuses = []ReviewStatus{Pending, Approved, Rejected, Expired, Cancelled}

// Review asks an operator about one transfer. The two ids differ only in their
// prefix, so whatever is recorded about a review is in its transfer's timeline.
type Review struct {
	ID     id.Review
	Device id.Device // that sent the transfer
	Finding
	Status    ReviewStatus
	CreatedAt time.Time
	ExpiresAt *time.Time // nil for a shadow review
	DecidedAt *time.Time
	DecidedBy id.Operator
}

// Shadow reports whether the transfer went ahead without waiting for r.
func (r Review) Shadow() bool { return r.ExpiresAt == nil }

// End returns r no longer pending.
func (r Review) End(status ReviewStatus, at time.Time) Review {
	r.Status, r.DecidedAt = status, &at
	return r
}
