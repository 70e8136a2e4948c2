package migrations_test

import (
	"fmt"
	"testing"
)

// failedTransfer is one of Ann's, whose per-transfer limit is 50.
func failedTransfer(key string, amount int) string {
	return fmt.Sprintf(`
		INSERT INTO transfers (id, caller_id, source_account_id, amount, source_version, created_at, updated_at, idempotency_key,
			request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status, steps)
		VALUES (gen_random_uuid(), u('ann'), u('ann'), %d, 1, now(), now(), '%s', '', '097', '2', 'KRW', '', 'internal', 'FAILED', '[]');`, amount, key)
}

func postedTransfer(amount int, transaction string) string {
	return fmt.Sprintf(`
		INSERT INTO transfers (id, caller_id, source_account_id, amount, source_version, created_at, updated_at, idempotency_key,
			request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status, steps, usage_day, transaction_id)
		VALUES (gen_random_uuid(), u('ann'), u('ann'), %d, 1, now(), now(), 'key', '', '097', '2', 'KRW', '', 'internal', 'POSTED', '[]', now(), %s);`,
		amount, transaction)
}

func TestTransfers(t *testing.T) {
	t.Parallel()
	db := setup(t)
	db.expectOfBoth(t, accepted, postedTransfer(50, "u('first')"))
	db.expectOfBoth(t, "per-transfer limit", postedTransfer(51, "u('first')"))
	db.expectOfBoth(t, accepted, failedTransfer("key", 51)+failedTransfer("KEY", 51))
	db.expectOfBoth(t, "one_transfer_for_each_key", failedTransfer("key", 1)+failedTransfer("key", 2))
	db.expectOfBoth(t, "posted_has_a_transaction", postedTransfer(50, "NULL"))
}

func TestTheDailyLimit(t *testing.T) {
	t.Parallel()
	db := setup(t)
	const passed = "usage would pass the daily limit"
	for change, complaint := range map[string]string{ // from 80 used, of 100
		"used_amount = 100":                                             accepted,
		"used_amount = 101":                                             passed,
		"used_amount = -1":                                              "used_amount_check",
		"usage_day = usage_day + 1, used_amount = 100":                  accepted,
		"usage_day = usage_day + 1, used_amount = 101":                  passed,
		"daily_limit = 10":                                              accepted,
		"daily_limit = 10, used_amount = 79":                            accepted, // a failed transfer gives its usage back
		"daily_limit = 10, used_amount = 81":                            passed,
		"daily_limit = 10, usage_day = usage_day + 1, used_amount = 11": passed,
	} {
		db.expectOfBoth(t, complaint, `UPDATE customers SET `+change+` WHERE id = u('ann')`)
	}
}

func TestNobodyApprovesTheirOwnRequest(t *testing.T) {
	t.Parallel()
	db := setup(t)
	db.expectOfBoth(t, accepted, `UPDATE approvals SET status = 'approved', decided_by = u('checker')`)
	db.expectOfBoth(t, "maker_is_not_checker", `UPDATE approvals SET status = 'approved', decided_by = u('maker')`)
	db.expectOfBoth(t, "decision_has_a_decider", `UPDATE approvals SET status = 'approved'`)
}

func TestATransferUnderReview(t *testing.T) {
	t.Parallel()
	db := setup(t)
	waits := func(amount int, until string) string {
		return failedTransfer("key", amount) + `UPDATE transfers SET status = 'RECEIVED', next_action_at = ` + until + `;`
	}
	const approve = `UPDATE transfers SET status = 'RESERVED', usage_day = now()`
	db.expectOfBoth(t, "review_expires", waits(50, "NULL"))
	db.expectOfBoth(t, accepted, waits(50, "now()")+approve)
	db.expectOfBoth(t, "per-transfer limit", waits(51, "now()")+approve)
}

func TestADelegatesCap(t *testing.T) {
	t.Parallel()
	db := setup(t)
	const grant = `INSERT INTO delegations (id, account_id, delegate_id, daily_cap, used_amount, created_at, usage_day, access)
		VALUES (gen_random_uuid(), u('ann'), u('ben'), 10, 0, now(), now(), 'send');`
	db.expectOfBoth(t, accepted, grant+`UPDATE delegations SET used_amount = 10`)
	db.expectOfBoth(t, "daily cap", grant+`UPDATE delegations SET used_amount = 11`)
	db.expectOfBoth(t, "one_delegation_in_force", grant+grant)
}
