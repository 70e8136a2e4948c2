package groupcommit_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

func TestATransferIsAuditedAndPublishedInItsOwnCommit(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)
	for amount, want := range map[money.Amount]string{
		100: "POSTED allowed  req-1",
		101: "FAILED declined insufficient_funds req-1",
	} {
		command := send(ann, ben, amount, want)
		command.Request.Memo = "a secret"
		require.NoError(t, b.do(command))
		// xmin is the transaction that wrote a row.
		assert.Equal(t, []string{want}, column[string](b, `
			SELECT concat_ws(' ', t.status, a.decision, a.reason_code, a.correlation_id)
			FROM transfers t
			JOIN audit_events a ON a.object_id = t.id AND a.written_by::xid = t.xmin
			JOIN outbox_events o ON $2 = ANY(o.aggregate_ids) AND o.xmin = t.xmin
			WHERE t.id = $1`, command.Transfer.ID, command.Transfer.ID.String()))
	}
	for _, record := range column[string](b, `SELECT a::text FROM audit_events a`) {
		for _, private := range []string{"a secret", "홍길동", ann.Number, ben.Number} {
			assert.NotContains(t, record, private)
		}
	}
}

func TestARecordIsTheSameWhereverItIsStored(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)
	usual, signed, declined := send(ann, ben, 1, "usual"), send(ann, ben, 2, "signed"), send(ann, ben, 101, "declined")
	signed.Signature, signed.Caller.CorrelationID = session.ValidSignature, ""
	b.must(usual, signed, declined)

	assert.Equal(t, []id.Transfer{usual.Transfer.ID, signed.Transfer.ID},
		column[id.Transfer](b, `SELECT transfer_id FROM ledger_transactions WHERE audit_hash IS NOT NULL ORDER BY id`))
	start := `{"session_id":"` + ann.caller.ID.String() + `",`
	assert.Equal(t, []string{
		start + `"limits":[100000000,500000000,0]}`, start + `"signature":"valid","limits":[100000000,500000000,1]}`, start + `"limits":[100000000,500000000,3]}`,
	}, column[string](b, `SELECT details::text FROM audit_events WHERE action = 'transfer.send' ORDER BY object_id`))

	forged := func() []audittrail.Stored {
		records, err := postgres.All(t.Context(), b.pool, pgx.RowToStructByPos[audittrail.Stored], audittrail.Select)
		require.NoError(t, err)
		return trail.Forged(records)
	}
	assert.Empty(t, forged())
	b.exec(`SET LOCAL session_replication_role = replica; UPDATE ledger_transactions SET audit_session = '"' WHERE audit_session IS NOT NULL`)
	assert.Len(t, forged(), 1)
}

func TestNothingCommitsWithoutItsAuditRecord(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)
	b.exec(`REVOKE INSERT ON audit_events FROM wonjang_writer; ALTER TABLE ledger_transactions ADD CONSTRAINT no_audit_events CHECK (audit_hash IS NULL)`)

	for _, err := range b.together(send(ann, ben, 100, "posts"), send(ann, ben, 101, "is declined")) {
		require.ErrorContains(t, err, "audit_events")
	}
	assert.Empty(t, column[string](b, `SELECT status FROM transfers WHERE rail = 'internal'`))
	assert.Equal(t, []money.Amount{100, 0}, b.balances(ann, ben))
}

func TestARefusalIsAuditedAndLeavesTheKeyFree(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(100)
	notHers := send(ben, ann, 1, "key")
	notHers.Caller = ann.caller

	errs := b.together(
		notHers,
		send(ann, ben, 10, "key"),
		send(ann, ben, 11, "key"),
		keep(session.SignOut{Caller: ann.caller}),
		send(ann, ben, 1, "signed out"),
		keep(&onboarding.RevokeDevice{Act: b.act(), Customer: ann.Owner, ID: ann.caller.Device}),
	)
	require.ErrorContains(t, errs[0], "not_found")
	for i, want := range []error{nil, transfer.ErrKeyReused, nil, token.ErrSessionRevoked, nil} {
		require.ErrorIs(t, errs[i+1], want)
	}
	require.ErrorIs(t, b.do(send(ann, ben, 10, "key")), token.ErrDeviceRevoked, "even a replay needs a good token")

	assert.Equal(t, []string{"not_found", "idempotency_key_reused", "session_revoked", "device_revoked"},
		column[string](b, `SELECT reason_code FROM audit_events WHERE object_id = $1 AND decision = 'declined' ORDER BY id`, ann.Owner))
	assert.Equal(t, []money.Amount{90, 110}, b.balances(ann, ben))
}
