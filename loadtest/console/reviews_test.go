package console_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func (s scene) reviewOf(transfer string) id.Review {
	return id.Review(drive.Must(id.Parse[id.Transfer](transfer))(s.t))
}

func TestSeveralReviewsAreDecidedEachOnItsOwn(t *testing.T) {
	s := shared(t)
	payer, shop, ctx := s.suspect(s.NewCustomer(1000)), s.NewCustomer(0), t.Context()
	transfers := []string{
		send(payer, shop.Destination(), 600, ""), send(payer, shop.Destination(), 600, ""), send(payer, shop.Destination(), 1, ""),
		send(payer, shop.Destination(), 2, ""), send(payer, otherBank("088", "6789"), 3, ""),
	}
	unchosen := send(payer, shop.Destination(), 4, "")
	var chosen []string
	for _, each := range transfers {
		chosen = append(chosen, s.reviewOf(each).String())
	}
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).RejectReviewWithResponse(ctx, chosen[2])))
	drive.Must(s.Ledger().Exec(ctx, `UPDATE reviews SET expires_at = now() WHERE id = $1`, s.reviewOf(transfers[3])))(t)
	approve := func(by int, ids ...string) *opsclient.ApproveReviewsReply {
		return drive.Must(s.Ops(by).ApproveReviewsWithResponse(ctx, opsclient.ChosenReviews{ReviewIds: ids}))(t)
	}
	tooMany := make([]string, 51)
	for i := range tooMany {
		tooMany[i] = id.New[id.Review]().String()
	}
	for _, bad := range [][]string{{}, {chosen[0], chosen[0]}, {chosen[0], transfers[1]}, tooMany} {
		assert.Equal(t, "400 invalid_request review_ids", drive.Outcome(approve(drive.Maker, bad...)))
	}
	assert.Equal(t, "403 forbidden", drive.Outcome(approve(drive.Support, chosen...)))

	results := approve(drive.Maker, slices.Insert(chosen, 1, tooMany[0])...).JSON200.Items

	var told []string
	for _, each := range results {
		if each.Review != nil {
			each.Code = string(each.Review.Status) + " " + each.Review.Transfer.Reason
		}
		told = append(told, strings.TrimSpace(each.Code))
	}
	assert.Equal(t, []string{"approved", "not_found", "approved insufficient_funds", "already_decided", "already_decided", "approved"}, told)
	s.becomes(transfers[4], "POSTED")
	assert.Equal(t, []any{"requested", "allowed"}, s.audited(transfers[0], "review.approve"))
	assert.Equal(t, []any{"requested", "declined"}, s.audited(transfers[3], "review.approve"))
	assert.Equal(t, "RECEIVED", s.transfer(drive.Maker, unchosen).Status)

	rejected := drive.Must(s.Ops(drive.Maker).RejectReviewsWithResponse(ctx, opsclient.ChosenReviews{ReviewIds: []string{s.reviewOf(unchosen).String()}}))(t)
	assert.Equal(t, "review_rejected", rejected.JSON200.Items[0].Review.Transfer.Reason)
	assert.EqualValues(t, 397, payer.Account().LedgerBalance)
}
