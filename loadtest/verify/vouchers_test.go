package verify_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestAVoucherThatIsChangedOrLostIsFound(t *testing.T) {
	s := copied(t)
	served, _ := s.served()
	api := served.Bookkeeper()
	from, to := drive.NewChartAccount(t, api, "expense", "KRW"), drive.NewChartAccount(t, api, "income", "KRW")
	post := func(amount int64) string {
		return drive.Post(t, api, drive.Posting("Accrual", drive.Debit(from, amount), drive.Credit(to, amount-1), drive.Credit(to, 1))).TransactionID
	}
	raw := func(transaction string) string {
		return fmt.Sprintf("'%x'", [16]byte(drive.Must(id.Parse[id.Transaction](transaction))(t)))
	}
	edited, lost, keyless, swapped, undone, other := post(10), post(20), post(30), post(40), post(50), post(60)
	reversal := drive.Reverse(t, api, undone, rand.Text()).JSON201
	require.NotNil(t, reversal)
	s.isSound()

	s.tamper(`
		UPDATE voucher_legs SET amount = 11 WHERE position = 0 AND transaction_id = ` + raw(edited) + `;
		DELETE FROM vouchers WHERE id = ` + raw(lost) + `;
		DELETE FROM service_requests WHERE object_id = ` + raw(keyless) + `;
		UPDATE voucher_legs SET sequence_no = 1000 WHERE position = 0 AND transaction_id = ` + raw(swapped) + `;
		UPDATE vouchers SET reverses = ` + raw(other) + ` WHERE id = ` + raw(reversal.TransactionID) + `;
		UPDATE ledger_transactions SET reverses = ` + raw(other) + ` WHERE id = ` + raw(reversal.TransactionID) + `;
		UPDATE ledger_transactions SET transfer_id = NULL, kind = 'opening' WHERE transfer_id = $abroad`)
	s.finds(
		`postings: `+edited+`: it moves 10 KRW from .* and its voucher says`,
		`postings: `+lost+`: it is a posting, and has neither a transfer nor a back end's voucher`,
		`postings: `+keyless+`: its idempotency key is not stored`,
		`postings: `+swapped+`: 1 of its voucher's legs do not match`,
		`postings: `+reversal.TransactionID+`: it does not undo `+other,
		`postings: txn_\w+: it has no transfer, and has an entry in clearing-KRW`,
		`postings: txn_\w+: it is an opening, and moves 50 KRW from $ann`,
	)
}
