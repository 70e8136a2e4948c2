package protect_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// results pages through a batch's lines, and returns each one's number, status and reason.
func (s scene) results(viewer *drive.Customer, batch string, status *string) (lines []string) {
	s.t.Helper()
	for params := (writeclient.ListBatchItemsParams{Limit: new(2), Status: status}); ; {
		page := drive.Must(viewer.Write().ListBatchItemsWithResponse(s.t.Context(), batch, &params))(s.t).JSON200
		for _, item := range page.Items {
			lines = append(lines, strings.TrimSpace(fmt.Sprint(item.Line, " ", item.Status, " ", item.Reason)))
		}
		if params.Cursor = page.NextCursor; params.Cursor == nil {
			return lines
		}
	}
}

func (s scene) cancelBatch(as *drive.Customer, batch string) string {
	return drive.Result(as.Write().CancelBatchWithResponse(s.t.Context(), batch))
}

func TestOneSignatureBindsEveryLineAndABadLineFailsAlone(t *testing.T) {
	s := shared(t)
	from, to := s.ordinary(1000), s.NewCustomer(0)
	s.lower(from, writeclient.LimitChange{PerTransfer: new(int64(200)), PerRecipient: new(int64(150))})
	nobody, refuses := writeclient.Destination{BankCode: to.BankCode, AccountNumber: "1"}, writeclient.Destination{BankCode: "088", AccountNumber: "110-123-450001"}
	request := from.Batch(drive.Line(to.Destination(), 100), drive.Line(nobody, 10), drive.Line(elsewhere, 20), drive.Line(refuses, 30),
		drive.Line(elsewhere, 201), drive.Line(to.Destination(), 51), drive.Line(to.Destination(), 50))

	asked := from.SendBatch("payroll", request, "")
	require.Equal(t, "403 step_up_required", drive.Outcome(asked))
	assert.Regexp(t, `^batch\.462\.KRW\.7\.[0-9a-f]{64}$`, asked.ApplicationProblemJSON403.ToSign)
	signature := drive.Must(from.Device().Sign(asked.ApplicationProblemJSON403.ToSign))(t)
	for name, change := range map[string]func([]writeclient.BatchItem){
		"a payee":     func(lines []writeclient.BatchItem) { lines[6].Destination = elsewhere },
		"two amounts": func(lines []writeclient.BatchItem) { lines[0].Amount, lines[2].Amount = 20, 100 },
		"a memo":      func(lines []writeclient.BatchItem) { lines[3].Memo = "bonus" },
	} {
		altered := slices.Clone(request.Items)
		change(altered)
		assert.Equal(t, "403 step_up_required", drive.Outcome(from.SendBatch("payroll", from.Batch(altered...), signature)), name)
	}
	assert.Equal(t, "403 step_up_required", drive.Outcome(from.SendBatch("another key", request, signature)))

	replies := drive.Race(t, 4, func(int) (*writeclient.CreateBatchReply, error) {
		return from.Write().CreateBatchWithResponse(t.Context(), &writeclient.CreateBatchParams{IdempotencyKey: "payroll", TransferSignature: &signature}, request)
	})

	require.Equal(t, map[string]int{"202": 4}, drive.Tally(replies))
	batch := replies[0].JSON202.BatchID
	s.AwaitBatch(batch, "done 3/4/0")
	assert.Equal(t, []string{
		"1 POSTED", "2 FAILED recipient_not_found", "3 POSTED", "4 FAILED rail_rejected", "5 FAILED limit_exceeded", "6 FAILED limit_exceeded", "7 POSTED",
	}, s.results(from, batch, nil))
	assert.Equal(t, []string{"1 POSTED", "3 POSTED", "7 POSTED"}, s.results(from, batch, new("POSTED")))
	assert.Equal(t, [3]int64{830, 830, 170}, money(from))
	assert.EqualValues(t, 150, to.Account().LedgerBalance)

	again := from.SendBatch("payroll", request, "")
	assert.Equal(t, "true", again.HTTPResponse.Header.Get("Idempotent-Replayed"))
	assert.Equal(t, []writeclient.Batch{*again.JSON202}, drive.Must(from.Write().ListBatchesWithResponse(t.Context(), nil))(t).JSON200.Items)
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(from.SendBatch("payroll", from.Batch(request.Items[1:]...), "")))
	assert.Equal(t, batch, drive.Must(from.Write().ListTransfersWithResponse(t.Context(), nil))(t).JSON200.Items[0].BatchID)
	assert.Equal(t, "409 not_cancellable", s.cancelBatch(from, batch))
	assert.Equal(t, "404 not_found", s.cancelBatch(to, batch))
	assert.Equal(t, "404 not_found", drive.Result(to.Write().GetBatchWithResponse(t.Context(), batch)))
	assert.Equal(t, "404 not_found", drive.Result(to.Write().ListBatchItemsWithResponse(t.Context(), batch, nil)))

	// Small lines to a known payee need no signature, until there are more than a token alone may send.
	small := slices.Repeat([]writeclient.BatchItem{drive.Line(elsewhere, 1)}, 21)
	assert.Equal(t, "403 step_up_required", drive.Outcome(from.SendBatch(rand.Text(), from.Batch(small...), "")))
	assert.Equal(t, "202", drive.Outcome(from.SendBatch(rand.Text(), from.Batch(small[:2]...), "")))
	s.CheckBooks()
}

func TestABatchThatCannotBePaidWholeIsRefused(t *testing.T) {
	s := shared(t)
	from, line := s.NewCustomer(1000), drive.Line(elsewhere, 400)
	wrongTotal, notTheirs := from.Batch(line, line), s.NewCustomer(1000).Batch(line)
	wrongTotal.Total++
	for want, request := range map[string]writeclient.BatchRequest{
		"400 invalid_request total":                              wrongTotal,
		"400 invalid_request items":                              from.Batch(slices.Repeat([]writeclient.BatchItem{line}, 10_001)...),
		"400 invalid_request items.1.amount":                     from.Batch(line, drive.Line(elsewhere, 0)),
		"400 invalid_request items.0.destination.account_number": from.Batch(drive.Line(writeclient.Destination{BankCode: "088", AccountNumber: "1.1E+11"}, 1)),
		"413 body_too_large":                                     from.Batch(writeclient.BatchItem{Destination: elsewhere, Amount: 1, Memo: strings.Repeat("a", 8<<20)}),
		"404 not_found":                                          notTheirs,
	} {
		assert.Equal(t, want, drive.Outcome(from.SendBatch("free", request, "")))
	}

	declined := from.SendBatch("free", from.Batch(line, line, line), "")
	require.Equal(t, "422 insufficient_funds", drive.Outcome(declined))
	assert.Equal(t, "1 FAILED insufficient_funds", s.results(from, declined.ApplicationProblemJSON422.Batch.BatchID, nil)[0])
	require.NoError(t, s.Fund(t.Context(), from.AccountID, 200))
	assert.Equal(t, "422 insufficient_funds", drive.Outcome(from.SendBatch("free", from.Batch(line, line, line), "")), "it keeps its key")

	assert.Equal(t, "422 risk_blocked", drive.Outcome(s.signIn(from, "malware").SendBatch(rand.Text(), from.Batch(line), "")))
	s.lower(from, writeclient.LimitChange{Daily: new(int64(799))})
	assert.Equal(t, "422 limit_exceeded", drive.Outcome(from.SendBatch(rand.Text(), from.Batch(line, line), "")))
	assert.Equal(t, [3]int64{1200, 1200, 0}, money(from))
}

func TestAPayrollIsReviewedOnceAndHeldMeanwhile(t *testing.T) {
	s := shared(t)
	from, to := s.ordinary(10_000_001), s.NewCustomer(0)

	batch := from.StartBatch(slices.Repeat([]writeclient.BatchItem{drive.Line(to.Destination(), 40_000)}, 250)...)

	assert.Equal(t, "risk_review", drive.Must(from.Write().GetBatchWithResponse(t.Context(), batch))(t).JSON200.PendingReason)
	assert.Equal(t, [3]int64{10_000_001, 1, 0}, money(from))
	queue := drive.Must(s.Ops(drive.Support).ListBatchesWithResponse(t.Context(), &opsclient.ListBatchesParams{Status: new("review"), Limit: new(200)}))(t).JSON200.Items
	queued := queue[slices.IndexFunc(queue, func(b opsclient.Batch) bool { return b.BatchID == batch })]
	assert.Equal(t, []string{"first_transfer", "large_amount", "large_from_new_device", "busy_customer"}, queued.Rules)
	masked := drive.Must(s.Ops(drive.Support).ListBatchItemsWithResponse(t.Context(), batch, nil))(t)
	assert.Equal(t, "RECEIVED", masked.JSON200.Items[0].Status)
	assert.NotContains(t, string(masked.Body), to.AccountNumber)
	assert.Equal(t, "409 unfinished_work", drive.Result(s.Ops(drive.Maker).CloseCustomerWithResponse(t.Context(), from.CustomerID)))
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).ApproveBatchWithResponse(t.Context(), batch)))

	replies := drive.Race(t, 4, func(i int) (*opsclient.ApproveBatchReply, error) {
		return s.Ops(i%2).ApproveBatchWithResponse(t.Context(), batch)
	})

	assert.Equal(t, map[string]int{"200": 4}, drive.Tally(replies))
	s.AwaitBatch(batch, "done 250/0/0")
	assert.Equal(t, "409 already_decided", drive.Result(s.Ops(drive.Maker).RejectBatchWithResponse(t.Context(), batch)))
	assert.Equal(t, [3]int64{1, 1, 10_000_000}, money(from))
	assert.EqualValues(t, 10_000_000, to.Account().LedgerBalance)
	s.CheckBooks()
}

func TestWhatHasNotGoneOfABatchIsStopped(t *testing.T) {
	s := shared(t)
	ops, ctx := s.Ops(drive.Maker), t.Context()
	for _, c := range []struct {
		reason string
		stop   func(from *drive.Customer, batch string) string
	}{
		{"cancelled", s.cancelBatch},
		{"cancelled", func(_ *drive.Customer, batch string) string {
			return drive.Result(ops.CancelBatchWithResponse(ctx, batch))
		}},
		{"review_rejected", func(_ *drive.Customer, batch string) string {
			return drive.Result(ops.RejectBatchWithResponse(ctx, batch))
		}},
		{"account_inactive", func(from *drive.Customer, _ string) string {
			return drive.Result(ops.FreezeAccountWithResponse(ctx, from.AccountID))
		}},
		{"risk_blocked", func(from *drive.Customer, _ string) string {
			return drive.Result(ops.RevokeDeviceWithResponse(ctx, from.CustomerID, from.DeviceID))
		}},
		{"risk_blocked", func(from *drive.Customer, _ string) string {
			return drive.Result(ops.ReportStolenPhoneWithResponse(ctx, from.CustomerID, opsclient.StolenPhone{}))
		}},
	} {
		from := s.NewCustomer(1000)
		batch := s.signIn(from, "remote_control").StartBatch(drive.Line(elsewhere, 100), drive.Line(elsewhere, 200))
		require.EqualValues(t, 700, from.Account().AvailableBalance)

		require.Equal(t, "200", c.stop(from, batch))

		s.AwaitBatch(batch, "done 0/2/0 "+c.reason)
		assert.Equal(t, "409 already_decided", drive.Result(ops.ApproveBatchWithResponse(ctx, batch)))
		assert.EqualValues(t, 1000, from.Account().AvailableBalance)
	}

	from := s.NewCustomer(1000)
	s.AwaitBatch(s.signIn(from.WritingTo(s.instance("review_expires_after: 1s")), "remote_control").StartBatch(drive.Line(elsewhere, 1)), "done 0/1/0 review_expired")
	watched := s.signIn(from, "remote_control")
	for range 10 {
		watched.StartBatch(drive.Line(elsewhere, 1))
	}
	assert.Equal(t, "409 too_many_batches", drive.Outcome(from.SendBatch(rand.Text(), from.Batch(drive.Line(elsewhere, 1)), "")))
}

func TestADelegatesBatchIsHeldToTheirCapAndEndsWithTheirAccess(t *testing.T) {
	s := shared(t)
	owner, helper, ctx := s.NewCustomer(1000), s.NewCustomer(0), t.Context()
	granted := drive.Must(owner.Write().GrantDelegationWithResponse(ctx, owner.AccountID, nil, writeclient.Terms{CustomerID: helper.CustomerID, Access: "send", DailyCap: 300}))(t)
	require.Equal(t, "201", drive.Outcome(granted))
	helper.AccountID = owner.AccountID

	s.AwaitBatch(helper.StartBatch(drive.Line(elsewhere, 100), drive.Line(elsewhere, 100)), "done 2/0/0")
	assert.Equal(t, "422 limit_exceeded", drive.Outcome(helper.SendBatch(rand.Text(), helper.Batch(drive.Line(elsewhere, 101)), "")))
	waiting := s.signIn(helper, "remote_control").StartBatch(drive.Line(elsewhere, 100))
	assert.Len(t, drive.Must(owner.Write().ListBatchesWithResponse(ctx, nil))(t).JSON200.Items, 3)
	require.Equal(t, "204", drive.Result(owner.Write().RevokeDelegationWithResponse(ctx, owner.AccountID, granted.JSON201.DelegationID)))

	s.AwaitBatch(waiting, "done 0/1/0 delegation_revoked")
	assert.Equal(t, [3]int64{800, 800, 200}, money(owner))
}

func TestAPayrollFileIsShownSignedAndPaid(t *testing.T) {
	s := shared(t)
	from, to, ctx := s.ordinary(5000), s.NewCustomer(0), t.Context()
	file := "3월 급여\n성명,은행,계좌번호,금액\n가,당행," + to.AccountNumber + ",\"1,200\"\n나,신한은행,110-123-456789,800\n합계,,,2000\n"
	send := func(text string, total int64, signature *string) *writeclient.CreateBatchReply {
		return drive.Must(from.Write().CreateBatchWithBodyWithResponse(ctx, &writeclient.CreateBatchParams{
			IdempotencyKey: "march", TransferSignature: signature, SourceAccountID: &from.AccountID, Currency: new("KRW"), Total: &total,
		}, "text/csv", strings.NewReader(text)))(t)
	}

	preview := drive.Must(from.Write().PreviewBatchWithBodyWithResponse(ctx, nil, "text/csv", strings.NewReader(file)))(t).JSON200
	require.Equal(t, []writeclient.FileItem{{Row: 3, Name: "가", Destination: to.Destination(), Amount: 1200}, {Row: 4, Name: "나", Destination: elsewhere, Amount: 800}}, preview.Items)
	assert.Len(t, preview.Skipped, 2)
	assert.Equal(t, "400 invalid_request total", drive.Outcome(send(file, 1999, nil)))
	mangled := send(strings.Replace(file, "110-123-456789", "1.10123E+11", 1), 2000, nil)
	require.Equal(t, "400 invalid_request body", drive.Outcome(mangled))
	assert.Equal(t, 4, mangled.ApplicationProblemJSON400.Rows[0].Row)

	asJSON := from.Batch(drive.Line(to.Destination(), 1200), drive.Line(elsewhere, 800))
	assert.Equal(t, "400 invalid_request total", drive.Result(from.Write().CreateBatchWithResponse(ctx, &writeclient.CreateBatchParams{IdempotencyKey: "march", Total: new(int64(1))}, asJSON)))
	toSign := from.SendBatch("march", asJSON, "").ApplicationProblemJSON403.ToSign
	sent := send(file, preview.Total, new(drive.Must(from.Device().Sign(toSign))(t)))

	require.Equal(t, "202", drive.Outcome(sent), "the lines that were shown and the file are one request")
	assert.Equal(t, preview.Skipped, sent.JSON202.Skipped)
	s.AwaitBatch(sent.JSON202.BatchID, "done 2/0/0")
	assert.Equal(t, [3]int64{3000, 3000, 2000}, money(from))
}
