package recovery

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) tryFeed(cursor *string) string {
	return drive.Result(s.Auditor().GetFeedWithResponse(s.t.Context(), &ledgerclient.GetFeedParams{Cursor: cursor}))
}

// aLostCommitIsNotPassedOver takes a snapshot that has a commit, and lacks one that the feed gives before it.
func (s scene) aLostCommitIsNotPassedOver() {
	other := drive.Must(s.AddService(s.t.Context(), sandbox.WriteProgram, "--roles", "api"))(s.t)
	slow, quick, payee, epoch := s.NewCustomer(1000), s.NewCustomer(1000), s.NewCustomer(0), s.epoch()
	quickPayee := s.NewCustomer(0)
	_, before := s.Feed(nil, 1000)

	release := slow.PayAndHoldOpen(payee, 500)
	overtook := quick.WritingTo(other.Address).Pay(quickPayee, 1)
	other.Kill()
	restore := s.snapshot()
	release()
	fed, overtaken := s.Feed(before, 1000)
	require.Len(s.t, fed, 2)
	require.Equal(s.t, overtook.TransferID, fed[1].TransferID)
	slow.Pay(payee, 1)
	_, lost := s.Feed(overtaken, 1000)
	restore()

	s.requireClosed(slow, payee, epoch, "")
	s.reopen()
	drive.Must(s.Ledger().Exec(s.t.Context(), `DROP FUNCTION hold_open CASCADE`))(s.t) // which the snapshot had
	s.await("201", func() string { return send(slow, payee.Destination()) })
	assert.Equal(s.t, []string{"409 cursor_lost", "409 cursor_lost"}, []string{s.tryFeed(overtaken), s.tryFeed(lost)})
	fed, _ = s.Feed(before, 1000)
	require.Len(s.t, fed, 2, "an earlier cursor goes on")
	assert.Equal(s.t, []any{overtook.TransferID, int64(10)}, []any{fed[0].TransferID, fed[1].Legs[0].Amount})
}
