package migrations_test

import (
	"fmt"
	"strings"
	"testing"
)

// inDollars gives Ann, whose limits in won are 50 and 100, a day's usage in dollars under limits of 500 and daily.
func inDollars(day string, used, daily int) string {
	return fmt.Sprintf(`UPDATE customers SET currencies = '{"USD": {"usage": {"day": %q, "amount": %d}, "per_transfer": 500, "daily": %d}}' WHERE id = u('ann');`,
		day, used, daily)
}

func TestLimitsInAnotherCurrency(t *testing.T) {
	t.Parallel()
	db := setup(t)
	const passed = "daily limit of a currency"
	db.expectOfBoth(t, passed, inDollars("today", 1001, 1000))
	for change, complaint := range map[string]string{ // from 800 used, of 1,000
		inDollars("today", 1000, 1000): accepted,
		inDollars("today", 1001, 1000): passed,
		inDollars("today", -1, 1000):   passed,
		inDollars("today", 799, 10):    accepted, // a failed transfer gives its usage back
		inDollars("tomorrow", 11, 10):  passed,
	} {
		db.expectOfBoth(t, complaint, inDollars("today", 800, 1000)+change)
	}

	counted := strings.NewReplacer("'KRW'", "'USD'", "transaction_id)", "transaction_id, usage_currency)", "u('first'))", "u('first'), 'USD')")
	db.expectOfBoth(t, accepted, inDollars("today", 500, 1000)+counted.Replace(postedTransfer(500, "u('first')")))
	db.expectOfBoth(t, "per-transfer limit", inDollars("today", 501, 1000)+counted.Replace(postedTransfer(501, "u('first')")))
	db.expectOfBoth(t, "per-transfer limit", counted.Replace(postedTransfer(1, "u('first')")))

	reviewed := func(amount int) string {
		return inDollars("today", 0, 1000) + counted.Replace(failedTransfer("key", amount)) +
			`UPDATE transfers SET status = 'RESERVED', next_action_at = now(), usage_day = now(), usage_currency = 'USD'`
	}
	db.expectOfBoth(t, accepted, reviewed(500))
	db.expectOfBoth(t, "per-transfer limit", reviewed(501))
}
