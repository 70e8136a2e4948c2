package session

import "time"

// StartedAt returns when a session began, given when it expires. It is zero for the zero time.
func StartedAt(expiresAt time.Time) time.Time {
	if expiresAt.IsZero() {
		return expiresAt
	}
	return expiresAt.Add(-TokenLasts)
}
