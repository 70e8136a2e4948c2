package approval

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
)

func TestDecide(t *testing.T) {
	t.Parallel()
	maker, checker, third := id.New[id.Operator](), id.New[id.Operator](), id.New[id.Operator]()
	then := time.Date(2026, 8, 16, 9, 0, 0, 0, time.UTC)
	now := then.Add(time.Hour)
	pending := Approval{RequestedBy: maker, Status: Pending}
	decided := func(status Status, at time.Time) Approval {
		return Approval{RequestedBy: maker, Status: status, DecidedBy: checker, DecidedAt: &at}
	}
	for name, c := range map[string]struct {
		before  Approval
		verdict Status
		by      id.Operator
		after   Approval
		want    error
	}{
		"approve":                 {pending, Approved, checker, decided(Approved, now), nil},
		"reject":                  {pending, Rejected, checker, decided(Rejected, now), nil},
		"approve one's own":       {pending, Approved, maker, Approval{}, ErrOwnRequest},
		"reject one's own":        {pending, Rejected, maker, Approval{}, ErrOwnRequest},
		"repeat for one's own":    {decided(Approved, then), Approved, maker, Approval{}, ErrOwnRequest},
		"approve again":           {decided(Approved, then), Approved, third, decided(Approved, then), nil},
		"reject again":            {decided(Rejected, then), Rejected, checker, decided(Rejected, then), nil},
		"reject after approval":   {decided(Approved, then), Rejected, third, Approval{}, ErrDecided},
		"approve after rejection": {decided(Rejected, then), Approved, third, Approval{}, ErrDecided},
	} {
		after, err := c.before.Decide(c.verdict, c.by, now)
		require.ErrorIs(t, err, c.want, name)
		assert.Equal(t, c.after, after, name)
	}
}
