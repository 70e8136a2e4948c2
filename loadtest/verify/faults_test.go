package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Bob's entries are the credits of $first, $second and $last: 100, 200 and 300.
const (
	ofSecond = `transaction_id = (SELECT transaction_id FROM transfers WHERE id = $second)`
	ofLast   = `transaction_id = (SELECT transaction_id FROM transfers WHERE id = $last)`
	sealedIn = `seals: checkpoint \d+: `
)

// Faults that touch different rows share a copy of the ledger, to save time.
var faults = map[string][]struct {
	sql   string
	finds []string
}{
	"a sealed row is edited": {
		{`UPDATE ledger_entries SET amount = 201 WHERE account_id = $bob AND sequence_no = 2`, []string{
			sealedIn + `ledger_entries: one or more of the \d+ sealed rows has changed \(written_by \d+ to \d+, dated 2\S+ to 2\S+\)`,
			`balances: $bob: entry 2 moves \+201, and takes the balance from 100 to 300`,
			`transactions: txn_\w+: its entries sum to 1; it is for $second`,
		}},
		{`UPDATE audit_records SET decision = 'allowed' WHERE object_id = $failed`, []string{
			sealedIn + `audit_events: one or more of the \d+ sealed rows has changed`,
			`audit: evt_\w+: the record of "transfer.send" on $failed does not match its keyed hash`,
		}},
		{`UPDATE ledger_transactions SET effective_at = 'infinity' WHERE transfer_id = $first`, []string{
			sealedIn + `ledger_transactions: one or more`,
			`transactions: txn_\w+: it and its entries in $ann and $bob differ in time`,
		}},
	},
	"a sealed row is deleted": {
		{`DELETE FROM ledger_entries WHERE account_id = $bob AND sequence_no = 2`, []string{
			sealedIn + `ledger_entries: \d+ rows were sealed, and there are now \d+`,
			`sequences: $bob: it lacks entry 2\n`,
			`transactions: txn_\w+: its entries sum to -200; it is for $second`,
		}},
		{`DELETE FROM audit_records WHERE object_id = $failed`, []string{sealedIn + `audit_events: \d+ rows were sealed, and there are now \d+ \(written_by`}},
		{`DELETE FROM ledger_transactions WHERE transfer_id = $first`, []string{
			sealedIn + `ledger_transactions: \d+ rows were sealed`,
			`transactions: txn_\w+: entries name it, and it does not exist`,
			`postings: $first: it is POSTED, and lacks its payment`,
		}},
	},
	"a row is slipped in": {
		{`INSERT INTO audit_records SELECT object_id, gen_random_uuid(), occurred_at, written_by, actor_type, actor_token, 'forged', object_type,
			decision, reason_code, correlation_id, details, integrity_hash FROM audit_events WHERE object_id = $first`, []string{
			sealedIn + `audit_events: \d+ rows were sealed, and there are now \d+`,
			`audit: evt_\w+: the record of "forged" on $first`,
		}},
		{`INSERT INTO ledger_entries VALUES ($bob, gen_random_uuid(), 4, 1, 601, now(), 'credit', '9000000000')`, []string{
			`seals: ledger_entries: rows with written_by 9000000000 or more are from commits that this server has not made`,
			`sequences: $bob: it does not count entry 4`,
		}},
	},
	"the last entries go": {
		{`DELETE FROM ledger_entries WHERE ` + ofLast, []string{
			`sequences: $bob: it lacks entry 3`,
			`balances: $bob: its balance is 600, and its entries leave 300`,
			`transactions: txn_\w+: it has 0 entries, and not 2 to 100; it is for $last`,
		}},
	},
	"accounts and a batch are edited": {
		{`UPDATE accounts SET ledger_balance = 601 WHERE id = $bob`, []string{`balances: $bob: its balance is 601, and its entries leave 600`}},
		{`UPDATE accounts SET reserved_amount = 0 WHERE id = $ann`, []string{`holds: $ann: it holds 0, and its open transfers and holds come to 400`}},
		{`UPDATE accounts SET reserved_amount = 5 WHERE id = $bob`, []string{`holds: $bob: it holds 5, and its open transfers and holds come to 0`}},
		{`UPDATE accounts SET currency = 'USD' WHERE id = $bob`, []string{`transactions: txn_\w+: it is in "KRW", and $ann or $bob is not`}},
		{`UPDATE batch_lines SET amount = 21 WHERE batch_id = $batch AND number = 2; UPDATE batches SET posted = 1`, []string{
			`postings: $batch: its lines are not those of its audit record`,
			`postings: $batch: it is for 30 in 2 lines, and has 2 lines that come to 31`,
			`postings: $batch: it has started 2 lines, and line 2 does not agree with its transfer`,
			`postings: $batch: it counts 1 transfers as paid and 0 as failed, and has 2 and 0`,
		}},
	},
	"transfers say what their postings do not": {
		{`UPDATE transfers SET amount = 101 WHERE id = $first`, []string{
			`postings: $first: its payment txn_\w+ moves 100 KRW from $ann to $bob, and should move 101 KRW from $ann to $bob`,
		}},
		{`UPDATE transfers SET source_account_id = $bob WHERE id = $abroad`, []string{
			`postings: $abroad: its payment txn_\w+ moves 50 KRW from $ann to acc_\w+, and should move 50 KRW from $bob`,
		}},
		{`UPDATE transfers SET status = 'FAILED', transaction_id = NULL, steps = '[{"to": "POSTED"}]' WHERE id = $second`, []string{
			`postings: $second: it is FAILED, which calls for no payment, and it has txn_`,
			`postings: $second: it is FAILED, and its last step is to "POSTED"`,
		}},
		{`UPDATE transfers SET status = 'REVERSED', steps = '[{"to": "REVERSED"}]' WHERE id = $last`, []string{`postings: $last: it is REVERSED, and lacks its reversal`}},
		{`UPDATE transfers SET status = 'POSTED' WHERE id = $returned`, []string{`postings: $returned: it is POSTED, which calls for no reversal`}},
		{`UPDATE transfers SET status = 'POSTED', transaction_id = gen_random_uuid() WHERE id = $failed`, []string{`postings: $failed: it is POSTED, and lacks its payment`}},
		{`UPDATE transfers SET destination_account_id = $ann WHERE id = $held`, []string{`postings: $held: its destination, $ann, does not have the number`}},
	},
	"postings are not those of their transfers": {
		{`DELETE FROM transfers WHERE id = $first`, []string{`postings: $first: it does not exist, and txn_\w+ is for it`}},
		{`UPDATE ledger_transactions SET kind = 'adjustment' WHERE transfer_id = $second`, []string{
			`postings: $second: it is POSTED, which calls for no adjustment`,
			`postings: $second: it is POSTED, and lacks its payment`,
		}},
		{`UPDATE transfers SET transaction_id = gen_random_uuid() WHERE id = $returned`, []string{
			`postings: $returned: it names txn_\w+, and was posted by txn_`,
			`postings: $returned: its reversal txn_\w+ undoes txn_\w+, and should undo txn_`,
		}},
		{`UPDATE transfers SET network = '{"receivable": 20}' WHERE id = $abroad`, []string{`postings: $abroad: it is POSTED, and lacks its advance`}},
	},
	"the schema is changed": {
		{`ALTER TABLE ledger_entries ALTER amount TYPE integer`, []string{sealedIn + `ledger_entries: one or more`}},
		{`ALTER TABLE accounts RENAME reserved_amount TO other`, []string{`holds: accounts: could not be checked to the end: .*reserved_amount`}},
	},
}

func TestEachFaultIsNamed(t *testing.T) {
	t.Parallel()
	for name, planted := range faults {
		t.Run(name, func(t *testing.T) {
			s := copied(t)
			var wanted []string
			for _, fault := range planted {
				s.tamper(fault.sql)
				wanted = append(wanted, fault.finds...)
			}
			s.finds(wanted...)
		})
	}
}

// eraseLast takes a transfer out so thoroughly that the books still add up.
const eraseLast = `
	DELETE FROM ledger_entries WHERE ` + ofLast + `;
	DELETE FROM ledger_transactions WHERE transfer_id = $last;
	DELETE FROM audit_records WHERE object_id = $last;
	DELETE FROM transfers WHERE id = $last;
	UPDATE accounts SET last_sequence_no = last_sequence_no - 1, ledger_balance = ledger_balance + CASE id WHEN $ann THEN 300 ELSE -300 END
	WHERE id IN ($ann, $bob);`

func TestAForgeryThatAddsUpBreaksOnlyItsSeal(t *testing.T) {
	s := copied(t)
	s.isSound()
	checkpoint := value[string](s, `
		SELECT min(number)::text FROM checkpoints, ledger_entries WHERE `+ofSecond+` AND (statement::json ->> 'to')::xid8 > written_by`)
	s.tamper(`
		UPDATE ledger_entries SET posted_at = posted_at - interval '1 day' WHERE ` + ofSecond + `;
		UPDATE ledger_transactions SET effective_at = effective_at - interval '1 day' WHERE transfer_id = $second`)

	printed := s.finds(`seals: checkpoint `+checkpoint+`: ledger_entries: one or more`, `seals: checkpoint `+checkpoint+`: ledger_transactions: one or more`)
	assert.Equal(t, 2, strings.Count(printed, "seals: "))
	assert.Contains(t, printed, "findings: 2,")
}
