package protect_test

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// reviewed posts a transfer from a session whose transfers wait for an operator.
func (s scene) reviewed(from *drive.Customer, request writeclient.TransferRequest) opsclient.Review {
	s.t.Helper()
	return *s.reviewOf(s.open(s.signIn(from, "remote_control").Send(rand.Text(), request), "risk_review"))
}

// reviewOf pages through the queue, and returns nil if a transfer is not in it.
func (s scene) reviewOf(transfer string) *opsclient.Review {
	s.t.Helper()
	for params := (opsclient.ListReviewsParams{Limit: new(3)}); ; {
		page := drive.Must(s.Ops(drive.Support).ListReviewsWithResponse(s.t.Context(), &params))(s.t).JSON200
		for _, review := range page.Items {
			if review.TransferID == transfer {
				require.Equal(s.t, transfer, review.Transfer.TransferID)
				return &review
			}
		}
		if params.Cursor = page.NextCursor; params.Cursor == nil {
			return nil
		}
	}
}

func (s scene) approve(review opsclient.Review) string {
	return drive.Result(s.Ops(drive.Maker).ApproveReviewWithResponse(s.t.Context(), review.ReviewID))
}

func (s scene) reject(review opsclient.Review) string {
	return drive.Result(s.Ops(drive.Checker).RejectReviewWithResponse(s.t.Context(), review.ReviewID))
}

func TestALargeTransferFromANewDeviceIsSignedAndThenReviewed(t *testing.T) {
	s := shared(t)
	from, to := s.ordinary(10_000_000), s.NewCustomer(0)

	transfer := s.open(s.stepUp(from, from.Request(to.Destination(), 10_000_000)), "risk_review")

	review := *s.reviewOf(transfer)
	assert.Equal(t, []string{"first_transfer", "large_amount", "large_from_new_device"}, review.Rules)
	assert.NotEqual(t, to.AccountNumber, review.Transfer.Destination.AccountNumber, "support reads it masked")
	assert.Equal(t, [3]int64{10_000_000, 10_000_000, 0}, money(from))
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).ApproveReviewWithResponse(t.Context(), review.ReviewID)))

	replies := drive.Race(t, 6, func(i int) (*opsclient.ApproveReviewReply, error) {
		return s.Ops(i%2).ApproveReviewWithResponse(t.Context(), review.ReviewID)
	})

	assert.Equal(t, map[string]int{"200": 6}, drive.Tally(replies))
	assert.Equal(t, "409 already_decided", s.reject(review))
	assert.Equal(t, [3]int64{0, 0, 10_000_000}, money(from))
	assert.EqualValues(t, 10_000_000, to.Account().LedgerBalance)
	assert.Equal(t, "review.approve", s.timeline(transfer, "operator")[0]["action"])
	s.CheckBooks()
}

func TestFundsAndLimitsAreJudgedOnApproval(t *testing.T) {
	s := shared(t)
	for reason, meanwhile := range map[string]func(from, to *drive.Customer){
		"insufficient_funds": func(from, to *drive.Customer) { from.Pay(to, 401) },
		"limit_exceeded":     func(from, _ *drive.Customer) { s.lower(from, writeclient.LimitChange{PerTransfer: new(int64(599))}) },
		"account_inactive": func(from, _ *drive.Customer) {
			require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).FreezeAccountWithResponse(t.Context(), from.AccountID)))
		},
	} {
		from, to := s.NewCustomer(1000), s.NewCustomer(0)
		review := s.reviewed(from, from.Request(to.Destination(), 600))
		meanwhile(from, to)
		before := money(from)

		require.Equal(t, "200", s.approve(review))

		s.becomes(from, review.TransferID, "FAILED "+reason)
		assert.Equal(t, before, money(from))
	}
}

func TestApprovalDoesNotSendForARevokedDevice(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000)
	_, onOtherDevice := s.otherDevice(from)
	review := s.reviewed(from, from.Request(elsewhere, 100))
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).RevokeDeviceWithResponse(t.Context(), review.CustomerID, review.DeviceID)))

	require.Equal(t, "409 already_decided", s.approve(review))

	s.becomes(onOtherDevice, review.TransferID, "FAILED risk_blocked")
}

func TestAnApprovedTransferGoesOnAsItWasAsked(t *testing.T) {
	s := shared(t)
	from, to := s.NewCustomer(1000), s.NewCustomer(0)
	abroad, later := s.reviewed(from, from.Request(elsewhere, 100)), s.reviewed(from, held(from, to.Destination(), 200, writeclient.HoldEscrow, time.Hour))
	assert.Equal(t, "404 not_found", drive.Result(to.Write().GetTransferWithResponse(t.Context(), later.TransferID, nil)), "nothing is held for them yet")
	assert.Equal(t, "409 not_releasable", s.release(from, later.TransferID))

	require.Equal(t, "200", s.approve(abroad))
	require.Equal(t, "200", s.approve(later))

	s.becomes(from, abroad.TransferID, "POSTED")
	s.becomes(to, later.TransferID, "RESERVED")
	assert.Equal(t, [3]int64{900, 700, 300}, money(from))
}

func TestAReviewEndsRejectedCancelledOrExpired(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000)
	hurried := from.WritingTo(s.instance("review_expires_after: 1s"))
	rejected, cancelled := s.reviewed(from, from.Request(elsewhere, 1)), s.reviewed(from, held(from, elsewhere, 1, writeclient.HoldDelayed, time.Hour))
	expired := *s.reviewOf(s.open(s.stepUp(s.signIn(hurried, "remote_control"), from.Request(elsewhere, 1)), "risk_review"))

	assert.Equal(t, "200", s.reject(rejected))
	assert.Equal(t, "409 not_cancellable", s.cancel(from, rejected.TransferID))
	assert.Equal(t, "200", s.cancel(from, cancelled.TransferID))

	for reason, review := range map[string]opsclient.Review{"review_rejected": rejected, "cancelled": cancelled, "review_expired": expired} {
		s.becomes(from, review.TransferID, "FAILED "+reason)
		assert.Equal(t, "409 already_decided", s.approve(review))
		assert.Contains(t, reason, string(s.reviewOf(review.TransferID).Status))
	}
	assert.Equal(t, [3]int64{1000, 1000, 0}, money(from))
}

func TestAShadowRuleStopsNothingAndQueuesWhatItWouldHave(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000).WritingTo(s.instance(`profiles: {trusted: {rules: [{name: trial, grade: block, amount_from: 100, shadow: true}]}}`))
	to := s.NewCustomer(0)

	small, large := from.Pay(to, 99), from.Pay(to, 100)
	declined := drive.TransferIn(from.Send("key", from.Request(to.Destination(), 5000)))

	assert.Nil(t, s.reviewOf(small.TransferID))
	assert.Nil(t, s.reviewOf(declined.TransferID))
	review := s.reviewOf(large.TransferID)
	require.NotNil(t, review)
	assert.True(t, review.Shadow)
	assert.Equal(t, "block", review.Grade)
	assert.Equal(t, []map[string]any{{"grade": "allow", "shadow": map[string]any{"grade": "block", "rules": []any{"trial"}}}}, s.timeline(large.TransferID, "risk"))
	assert.Equal(t, "200", s.reject(*review))
	assert.Equal(t, [3]int64{801, 801, 199}, money(from))
}
