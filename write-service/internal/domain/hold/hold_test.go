package hold_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
)

func TestCapture(t *testing.T) {
	t.Parallel()
	expiry := time.Date(2026, 8, 16, 0, 0, 0, 0, time.UTC)
	inTime := expiry.Add(-time.Microsecond)
	for name, c := range map[string]struct {
		from     hold.Status
		amount   money.Amount
		keepRest bool
		at       time.Time
		to       hold.Status
		held     money.Amount
		refusal  *problem.Error
	}{
		"a part":                     {hold.Open, 30, false, inTime, hold.Captured, 0, nil},
		"a part, keeping the rest":   {hold.Open, 30, true, inTime, hold.Open, 50, nil},
		"all, with no rest to keep":  {hold.Open, 80, true, inTime, hold.Captured, 0, nil},
		"more than is left":          {hold.Open, 81, true, inTime, "", 0, hold.ErrExceeded},
		"at the instant of expiry":   {hold.Open, 1, true, expiry, "", 0, hold.ErrExpired},
		"with the clock turned back": {hold.Expired, 1, true, inTime, "", 0, hold.ErrExpired},
		"once it is released":        {hold.Released, 1, true, expiry, "", 0, hold.ErrEnded},
		"once it is captured":        {hold.Captured, 1, true, inTime, "", 0, hold.ErrEnded},
	} {
		before := hold.Hold{Request: hold.Request{Amount: 100, ExpiresAt: expiry}, Captured: 20, Status: c.from}
		after, refusal := before.Capture(c.amount, c.keepRest, c.at)
		assert.Equal(t, []any{c.to, c.held, c.refusal}, []any{after.Status, after.Held(), refusal}, name)
	}
}
