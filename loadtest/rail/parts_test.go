package rail_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAPartOfAPaymentThatItsSenderNeverPaidIsNotPlaced(t *testing.T) {
	s := shared(t)
	ops, ctx := s.Ops(drive.Maker), t.Context()
	failed := s.send("088", "0001").becomes("FAILED rail_rejected")
	require.Equal(t, "200 ACSC", s.post("primary", "returns", returnOf(failed.Attempts[0].Reference, 280)))
	item := drive.Must(ops.ListOpenItemsWithResponse(ctx, &opsclient.ListOpenItemsParams{TransferID: &failed.TransferID}))(t).JSON200.Items[0]
	place := func() string {
		return drive.Result(ops.RequestPlacementWithResponse(ctx, item.OpenItemID, &opsclient.RequestPlacementParams{IdempotencyKey: rand.Text()}, opsclient.Clearing{Reason: "Theirs"}))
	}

	assert.Equal(t, "409 payment_not_posted", place())

	asked := drive.Must(ops.RequestResolutionWithResponse(ctx, failed.TransferID,
		&opsclient.RequestResolutionParams{IdempotencyKey: rand.Text()}, opsclient.Resolution{Outcome: opsclient.OutcomePosted, Reason: "A part came back"}))(t)
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, asked.JSON202.ApprovalID)))
	assert.Equal(t, "202", place())
}

func TestAPartOfAPaymentComesBackOnceAndWaitsToBePlaced(t *testing.T) {
	s := shared(t)
	ops, ctx, sent := s.Ops(drive.Maker), t.Context(), s.send("088", "0000")
	paid := sent.becomes("POSTED")
	reference, before := paid.Attempts[0].Reference, sent.from.Account().LedgerBalance

	part := returnOf(reference, 280)
	var gateways sync.WaitGroup
	for range 10 {
		gateways.Go(func() { assert.Equal(t, "200 ACSC", s.post("primary", "returns", part)) })
	}
	gateways.Wait()

	items := drive.Must(ops.ListOpenItemsWithResponse(ctx, &opsclient.ListOpenItemsParams{TransferID: &paid.TransferID}))(t).JSON200.Items
	require.Len(t, items, 1)
	assert.Equal(t, "part_returned 280", fmt.Sprint(items[0].Cause, " ", items[0].Outstanding))
	assert.Equal(t, before, sent.from.Account().LedgerBalance)

	now := time.Now().Format(time.RFC3339)
	file := fmt.Sprintf("Date,Reference,Amount\n%[1]s,%[2]s,-300\n%[1]s,%[2]s,280\n", now, reference)
	uploaded := drive.Must(ops.UploadStatementWithBodyWithResponse(ctx, &opsclient.UploadStatementParams{Route: "primary"}, "text/csv", strings.NewReader(file)))(t)
	require.NotNil(t, uploaded.JSON201, "%s", uploaded.Body)
	assert.Equal(t, 2, uploaded.JSON201.Matched, "the statement has the part under the payment's reference")

	asked := drive.Must(ops.RequestPlacementWithResponse(ctx, items[0].OpenItemID,
		&opsclient.RequestPlacementParams{IdempotencyKey: rand.Text()}, opsclient.Clearing{Reason: "Less their charge"}))(t)
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, asked.JSON202.ApprovalID)))
	assert.Equal(t, before+280, sent.from.Account().LedgerBalance)
	s.CheckBooks()
	said, err := s.Command(ctx, sandbox.WriteProgram, "verify").CombinedOutput()
	assert.NoError(t, err, "%s", said)
}
