package drive

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/shared/id"
)

// Order returns a request to pay won from the customer's account after a while, once or by a rule.
func (c Customer) Order(to writeclient.Destination, amount int64, after time.Duration, rule string) writeclient.StandingOrderRequest {
	return writeclient.StandingOrderRequest{SourceAccountID: c.AccountID, Destination: to, Amount: amount, Currency: "KRW", StartsAt: time.Now().Add(after), Rrule: rule}
}

// SendOrder posts a standing order, with a signature unless that is empty, and returns whatever the answer is.
func (c Customer) SendOrder(key string, request writeclient.StandingOrderRequest, signature string) *writeclient.CreateStandingOrderReply {
	t := c.bank.t
	t.Helper()
	params := &writeclient.CreateStandingOrderParams{IdempotencyKey: key}
	if signature != "" {
		params.TransferSignature = &signature
	}
	return Must(c.Write().CreateStandingOrderWithResponse(t.Context(), params, request))(t)
}

// PlaceOrder sends a standing order under a new key, signs if it is asked to, and fails the test unless it is taken. It returns the order's id.
func (c Customer) PlaceOrder(request writeclient.StandingOrderRequest) string {
	t, key, began := c.bank.t, rand.Text(), time.Now()
	t.Helper()
	sent := c.SendOrder(key, request, "")
	if challenge := sent.ApplicationProblemJSON403; challenge != nil {
		sent = c.SendOrder(key, request, Must(c.Device().SignStepUp(challenge.ToSign))(t))
	}
	if Outcome(sent) == "400 invalid_request starts_at" && request.StartsAt.After(began) { // a busy machine has let its time pass
		request.StartsAt = time.Now().Add(2 * request.StartsAt.Sub(began))
		return c.PlaceOrder(request)
	}
	require.Equal(t, "201", Outcome(sent), "%s", sent.Body)
	return sent.JSON201.StandingOrderID
}

// MoveOrderBack makes it as if a standing order had been placed so much earlier, and no worker had run since.
// Its terms then differ from its audit record, which verification will report.
func (b Bank) MoveOrderBack(order string, by time.Duration) {
	b.t.Helper()
	Must(b.Ledger().Exec(b.t.Context(), `UPDATE standing_orders
		SET starts_at = starts_at - $2::interval, ends_at = ends_at - $2, due_at = due_at - $2, next_run_at = next_run_at - $2, version = version + 1
		WHERE id = $1`, Must(id.Parse[id.StandingOrder](order))(b.t), by))(b.t)
}

// AwaitOrder waits until a standing order's status and reason, and those of its runs from
// the first, are as wanted: "finished: POSTED, FAILED missed". It returns the runs, newest first.
func (c Customer) AwaitOrder(order, want string) (runs []writeclient.StandingOrderRun) {
	t := c.bank.t
	t.Helper()
	Eventually(t, func(check *assert.CollectT) {
		read, err := c.Write().GetStandingOrderWithResponse(t.Context(), order)
		require.Equal(check, "200", Result(read, err))
		listed, err := c.Write().ListStandingOrderRunsWithResponse(t.Context(), order, nil)
		require.Equal(check, "200", Result(listed, err))
		runs = listed.JSON200.Items
		var results []string
		for _, run := range slices.Backward(runs) {
			results = append(results, strings.TrimSpace(run.Status+" "+run.Reason))
		}
		status := strings.TrimSpace(string(read.JSON200.Status) + " " + read.JSON200.Reason)
		assert.Equal(check, want, strings.TrimSuffix(status+": "+strings.Join(results, ", "), ": "))
	})
	return runs
}

// OpenPot opens a pot in won, and returns the same customer with that chosen.
func (c Customer) OpenPot(name string) *Customer {
	t := c.bank.t
	t.Helper()
	opened := Must(c.Write().OpenPotWithResponse(t.Context(), writeclient.NewPot{Name: name, Currency: "KRW"}))(t)
	require.Equal(t, "201", Outcome(opened), "%s", opened.Body)
	c.AccountID, c.AccountNumber = opened.JSON201.AccountID, opened.JSON201.AccountNumber
	return &c
}
