//go:build long

package recovery

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// history is what the last release can leave in a ledger, and a later one has to make sense of.
type history struct {
	scene
	keys    []payment
	archive string

	twoPhones             *drive.Customer // whose first is revoked after the upgrade
	fromFirst, fromSecond string          // held transfers
	fromRevoked           string          // one whose device was revoked before it

	debited, closed       *drive.Customer // each was lent 300
	debitedFor, closedFor string
}

func (s scene) makeHistory() *history {
	h, ops, ctx := &history{scene: s, archive: filepath.Join(s.t.TempDir(), "archive.jsonl")}, s.Ops(drive.Maker), s.t.Context()
	shop, stolen := s.NewCustomer(0), s.NewCustomer(1000)
	h.twoPhones = s.NewCustomer(1000)
	key, public := drive.NewKey(s.t)
	enrolled := drive.Must(ops.EnrolDeviceWithResponse(ctx, h.twoPhones.CustomerID, opsclient.NewDevice{PublicKeyPem: public}))(s.t)
	require.Equal(s.t, "201", drive.Outcome(enrolled), "this history is for a release in which one operator could")
	first := h.twoPhones
	h.twoPhones = first.WithToken(drive.Must(client.Device{ID: enrolled.JSON201.DeviceID, Key: key}.SignIn(ctx, first.Write()))(s.t).Token)
	h.fromFirst, h.fromSecond, h.fromRevoked = h.hold(first, shop), h.hold(h.twoPhones, shop), h.hold(stolen, shop)
	require.Equal(s.t, "200", drive.Result(ops.RevokeDeviceWithResponse(ctx, stolen.CustomerID, stolen.DeviceID)))

	h.debited, h.debitedFor = h.lend(shop)
	require.NoError(s.t, s.Fund(ctx, h.debited.AccountID, 300))
	h.approve(drive.Must(ops.RequestAdjustmentWithResponse(ctx, h.debited.AccountID, &opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()},
		opsclient.Adjustment{Amount: 300, Direction: new(opsclient.DirectionDebit), Reason: "What they owe"}))(s.t).JSON202)
	h.closed, h.closedFor = h.lend(shop)
	require.Equal(s.t, "200", drive.Result(ops.CloseAccountWithResponse(ctx, h.closed.AccountID)))
	_, repaid := h.lend(shop)
	h.resolve(repaid, opsclient.OutcomeReturned)

	request := shop.Request(h.twoPhones.Destination(), 7)
	request.Memo = "\u1112\u1161\u11ab" // one syllable, decomposed
	h.send(shop, request)
	drive.Eventually(s.t, func(c *assert.CollectT) { // once something is sealed
		said, err := s.Command(ctx, sandbox.WriteProgram, "export", "--out", h.archive).CombinedOutput()
		assert.NoError(c, err, "%s", said)
	})
	return h
}

func (h *history) send(from *drive.Customer, request writeclient.TransferRequest) string {
	p := payment{from: from, key: rand.Text(), request: request}
	p.transfer = *drive.TransferIn(from.Send(p.key, request))
	h.keys = append(h.keys, p)
	return p.transfer.TransferID
}

func (h *history) hold(from, to *drive.Customer) string {
	request := from.Request(to.Destination(), 7)
	request.ExecuteAt = new(time.Now().Add(time.Hour))
	return drive.TransferIn(from.Send(rand.Text(), request)).TransferID
}

// lend returns a customer with nothing left, and their payment of 300 that the network made after all.
func (h *history) lend(shop *drive.Customer) (*drive.Customer, string) {
	from := h.NewCustomer(1000)
	transfer := h.send(from, from.Request(writeclient.Destination{BankCode: "088", AccountNumber: "1100001"}, 300))
	h.await("FAILED", func() string { return h.statusOf(transfer) })
	h.send(from, from.Request(shop.Destination(), 1000))
	h.resolve(transfer, opsclient.OutcomePosted)
	return from, transfer
}

func (h *history) statusOf(transfer string) string {
	return drive.Must(h.Ops(drive.Support).GetTransferWithResponse(h.t.Context(), transfer))(h.t).JSON200.Status
}

func (h *history) approve(request *opsclient.Approval) {
	require.Equal(h.t, "200", drive.Result(h.Ops(drive.Checker).ApproveWithResponse(h.t.Context(), request.ApprovalID)))
}

func (h *history) resolve(transfer string, outcome opsclient.Outcome) {
	h.approve(drive.Must(h.Ops(drive.Maker).RequestResolutionWithResponse(h.t.Context(), transfer,
		&opsclient.RequestResolutionParams{IdempotencyKey: rand.Text()}, opsclient.Resolution{Outcome: outcome, Reason: "The statement says so"}))(h.t).JSON202)
}

func (h *history) outstanding() (items []string) {
	listed := drive.Must(h.Ops(drive.Support).ListOpenItemsWithResponse(h.t.Context(),
		&opsclient.ListOpenItemsParams{Status: new(opsclient.ListOpenItemsParamsStatusOutstanding)}))(h.t)
	for _, item := range listed.JSON200.Items {
		items = append(items, fmt.Sprint(item.TransferID, " ", item.Outstanding, " ", item.InDoubt))
	}
	return items
}

// check runs on the new programs, and leaves no transfer open.
func (h *history) check() {
	t, ops, ctx := h.t, h.Ops(drive.Maker), h.t.Context()
	said, err := h.Command(ctx, sandbox.WriteProgram, "check-archive", "--public-key", filepath.Join(h.Dir, "keys", "seal-public.pem"), h.archive).CombinedOutput()
	require.NoError(t, err, "%s", said)
	for _, p := range h.keys {
		assert.Equal(t, p.transfer.TransferID, drive.TransferIn(p.from.Send(p.key, p.request)).TransferID)
	}

	revoked := drive.Must(ops.RevokeDeviceWithResponse(ctx, h.twoPhones.CustomerID, h.twoPhones.DeviceID))(t)
	assert.Equal(t, []string{h.fromFirst}, revoked.JSON200.StoppedTransferIds)
	drive.Must(h.Ledger().Exec(ctx, `
		WITH due AS (UPDATE transfers SET execute_at = now(), next_action_at = now() WHERE status = 'RESERVED' AND hold IS NOT NULL RETURNING id)
		UPDATE agenda SET due_at = now() WHERE transfer_id IN (SELECT id FROM due)`))(t)
	h.await("POSTED FAILED", func() string { return h.statusOf(h.fromSecond) + " " + h.statusOf(h.fromRevoked) })

	assert.ElementsMatch(t, []string{h.debitedFor + " 300 true", h.closedFor + " 300 false"}, h.outstanding())
	h.resolve(h.debitedFor, opsclient.OutcomeReturned)
	h.resolve(h.closedFor, opsclient.OutcomeReturned)
	assert.EqualValues(t, 300, h.debited.Account().LedgerBalance, "what was collected is not taken again")
	assert.Equal(t, []string{h.debitedFor + " 300 true"}, h.outstanding())
}
