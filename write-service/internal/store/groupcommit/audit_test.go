package groupcommit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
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
			JOIN audit_events a ON a.object_id = t.id AND a.xmin = t.xmin
			JOIN outbox_events o ON $2 = ANY(o.aggregate_ids) AND o.xmin = t.xmin
			WHERE t.id = $1`, command.Transfer.ID, command.Transfer.ID.String()))
	}
	for _, record := range column[string](b, `SELECT a::text FROM audit_events a`) {
		for _, private := range []string{"a secret", "홍길동", ann.Number, ben.Number} {
			assert.NotContains(t, record, private)
		}
	}
}

func TestNothingCommitsWithoutItsAuditRecord(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)
	b.exec(`REVOKE INSERT ON audit_events FROM wonjang_writer`)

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
