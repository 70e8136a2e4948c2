package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestTheBooksAndArchivesVerifyAfterAnErasure(t *testing.T) {
	s, ctx := live(t), t.Context()
	ops, leaver, friend := s.Ops(drive.Maker), s.NewCustomer(100), s.NewCustomer(0)
	request := leaver.Request(friend.Destination(), 100)
	request.Memo = "All that I have"
	require.Equal(t, "201", drive.Outcome(leaver.Send("last", request)))
	s.seal()
	before := s.exported("before.jsonl")

	require.Equal(t, "200", drive.Result(ops.CloseCustomerWithResponse(ctx, leaver.CustomerID)))
	asked := drive.Must(ops.RequestErasureWithResponse(ctx, leaver.CustomerID, opsclient.Erasure{}))(t).JSON202
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, asked.ApprovalID)))
	s.await(`SELECT NOT EXISTS (SELECT FROM pending_erasures) AND NOT EXISTS (SELECT FROM transfers WHERE memo = 'All that I have')`)
	s.seal()

	s.isSound()
	assert.Contains(t, s.check("seal-public.pem", before), "OK: ")
	assert.Contains(t, s.check("seal-public.pem", s.exported("after.jsonl")), "OK: ")
}

// This is the state that a crash leaves just after the approval.
func TestAnErasureThatWasCutShortIsFinishedByTheJob(t *testing.T) {
	s := copied(t)
	const ann = `(SELECT owner_id FROM accounts WHERE id = $ann)`
	s.tamper(`UPDATE transfers SET memo = 'A secret' WHERE caller_id = ` + ann + `;
		UPDATE customers SET closed_at = now(), erased_at = now() WHERE id = ` + ann)
	s.finds(`customers: cus_\w+: they are closed, and have an account that is open`, `customers: cus_\w+: they are erased, and their name, a key or a memo is still stored`)
	s.tamper(`INSERT INTO pending_erasures SELECT ` + ann + `; UPDATE jobs SET due_at = now() WHERE name = 'erase'`)

	s.served()

	s.await(`SELECT name = '' FROM customers WHERE erased_at IS NOT NULL`)
	assert.Zero(t, value[int](s, `SELECT count(*) FROM transfers WHERE memo = 'A secret'`))
	printed, _ := s.verify()
	assert.NotContains(t, printed, "they are erased")
}
