package faults

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
)

// bound is the read service's default freshness bound.
const bound = 2 * time.Second

// reading is one request for a balance. Its times are comparable with as_of,
// because the test and the database share a clock.
type reading struct {
	account         string
	minVersion      int64
	asked, answered time.Time
	outcome         string
	served          *readclient.Balance // nil unless the outcome is 200
}

func (r reading) from(source readclient.BalanceSource) bool {
	return r.served != nil && r.served.Source == source && !r.served.Stale
}

// state is an account after one ledger entry. Each account of a scene only pays
// or only receives, so a balance names its state.
type state struct {
	balance int64
	// The commit came between these. acknowledged is zero if no reply was timed.
	posted, acknowledged time.Time
}

// judge holds a reading to its account's states, oldest first. A slow machine
// can only make it more lenient.
func judge(r reading, states []state) error {
	if r.served == nil {
		if r.outcome != "503 unavailable" && r.outcome != "503 overloaded" {
			return fmt.Errorf("the answer was %s", r.outcome)
		}
		return nil
	}
	b := r.served
	at := slices.IndexFunc(states, func(s state) bool { return s.balance == b.LedgerBalance })
	switch {
	case b.AccountID != r.account:
		return errors.New("it is another account's")
	case at < 0 || b.AvailableBalance != b.LedgerBalance:
		return errors.New("the account never had that balance")
	case b.AsOf.After(r.answered) || states[at].posted.After(r.answered):
		return errors.New("it is from the future")
	case !b.Stale && r.asked.Sub(b.AsOf) > bound:
		return fmt.Errorf("it is %s old, and not marked stale", r.asked.Sub(b.AsOf))
	case b.Version < r.minVersion:
		return fmt.Errorf("it is before version %d", r.minVersion)
	}
	for _, later := range states[at+1:] {
		if !later.acknowledged.IsZero() && later.acknowledged.Before(b.AsOf) {
			return fmt.Errorf("the balance was %d at least %s before as_of", later.balance, b.AsOf.Sub(later.acknowledged))
		}
	}
	return nil
}

func TestTheOracleRejectsEachKindOfLie(t *testing.T) {
	t.Parallel()
	second := func(n int64) time.Time { return time.Unix(n, 0) }
	states := []state{
		{balance: 0},
		{balance: 10, posted: second(10), acknowledged: second(11)},
		{balance: 20, posted: second(20), acknowledged: second(22)},
		{balance: 30, posted: second(30), acknowledged: second(31)},
	}
	for name, c := range map[string]struct {
		balance, asOf, version int64
		stale                  bool
		complaint              string
	}{
		"current":                     {balance: 20, asOf: 23, version: 3},
		"ahead of its as_of":          {balance: 20, asOf: 21, version: 3},
		"behind, and says so":         {balance: 10, asOf: 21, version: 3},
		"old, and marked":             {balance: 10, asOf: 12, version: 3, stale: true},
		"old, and not marked":         {balance: 10, asOf: 12, version: 3, complaint: "not marked stale"},
		"behind its as_of":            {balance: 10, asOf: 23, version: 3, complaint: "before as_of"},
		"marked, and behind its time": {balance: 0, asOf: 12, version: 3, stale: true, complaint: "before as_of"},
		"invented":                    {balance: 15, asOf: 23, version: 3, complaint: "never had"},
		"not yet posted":              {balance: 30, asOf: 23, version: 3, complaint: "future"},
		"as of the future":            {balance: 20, asOf: 25, version: 3, complaint: "future"},
		"below min_version":           {balance: 20, asOf: 23, version: 2, complaint: "before version"},
	} {
		err := judge(reading{minVersion: 3, asked: second(23), answered: second(24), served: &readclient.Balance{
			LedgerBalance: c.balance, AvailableBalance: c.balance, AsOf: second(c.asOf), Version: c.version, Stale: c.stale,
		}}, states)
		if c.complaint == "" {
			require.NoError(t, err, name)
		} else {
			require.ErrorContains(t, err, c.complaint, name)
		}
	}
	assert.Error(t, judge(reading{outcome: "404 not_found"}, states))
}
