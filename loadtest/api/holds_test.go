package api_test

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// cardScheme is a back end that holds one customer's money, and captures it to an account of the bank's.
type cardScheme struct {
	drive.Bank
	t       *testing.T
	api     *ledgerclient.ClientWithResponses
	holder  *drive.Customer
	payable string
}

func newCardScheme(t *testing.T, funds int64) cardScheme {
	bank := setup(t)
	api := bank.Bookkeeper()
	return cardScheme{bank, t, api, bank.NewCustomer(funds), drive.NewChartAccount(t, api, "liability", "KRW")}
}

func (s cardScheme) hold(amount int64) ledgerclient.Hold {
	s.t.Helper()
	return drive.PlaceHold(s.t, s.api, drive.HoldOf(s.holder.AccountID, amount))
}

func (s cardScheme) place(key string, wanted ledgerclient.NewHold) (*ledgerclient.PlaceHoldReply, error) {
	return s.api.PlaceHoldWithResponse(s.t.Context(), &ledgerclient.PlaceHoldParams{IdempotencyKey: key}, wanted)
}

func (s cardScheme) post(key string, wanted ledgerclient.NewTransaction) *ledgerclient.PostTransactionReply {
	return drive.TryPost(s.t, s.api, key, wanted)
}

func (s cardScheme) capture(h ledgerclient.Hold, amount int64, keepRest bool) string {
	return drive.Result(drive.Capture(s.t, s.api, h, s.payable, amount, keepRest))
}

func (s cardScheme) release(h ledgerclient.Hold) string {
	return drive.Result(s.api.ReleaseHoldWithResponse(s.t.Context(), h.HoldID))
}

// state is a hold's status, what it has given up, and what it still holds.
func (s cardScheme) state(h ledgerclient.Hold) string {
	now := drive.Must(s.api.GetHoldWithResponse(s.t.Context(), h.HoldID))(s.t).JSON200
	return fmt.Sprint(now.Status, " ", now.CapturedAmount, " ", now.HeldAmount)
}

// balances are the ledger balance and the available balance, as the customer's app reads them.
func (s cardScheme) balances() [2]int64 {
	read := s.holder.Balance(s.holder.Account().Version)
	return [2]int64{read.LedgerBalance, read.AvailableBalance}
}

func (s cardScheme) atSecondWriter() cardScheme {
	other := *s.api.ClientInterface.(*ledgerclient.Client)
	other.Server = secondOps(s.t, s.Bank)
	s.api = &ledgerclient.ClientWithResponses{ClientInterface: &other}
	return s
}

// expiringSoon places a hold that lasts about a second. A slow machine may need a later time.
func (s cardScheme) expiringSoon(amount int64) ledgerclient.Hold {
	wanted := drive.HoldOf(s.holder.AccountID, amount)
	for lasts := time.Second; ; lasts *= 2 {
		wanted.ExpiresAt = time.Now().Add(lasts)
		if reply := drive.Must(s.place(rand.Text(), wanted))(s.t); drive.Outcome(reply) != "400 invalid_request expires_at" {
			require.NotNil(s.t, reply.JSON201, "%s", reply.Body)
			return *reply.JSON201
		}
	}
}

func TestAHoldIsCapturedWholeInPartOrInSteps(t *testing.T) {
	s, ctx := newCardScheme(t, 1000), t.Context()
	whole, part, steps, unused := s.hold(100), s.hold(200), s.hold(300), s.hold(400)
	assert.Equal(t, [2]int64{1000, 0}, s.balances())
	assert.Equal(t, "422 insufficient_funds", drive.Outcome(s.holder.Send("key", s.holder.Request(s.NewCustomer(0).Destination(), 1))))
	assert.Equal(t, "409 account_not_empty", drive.Result(s.Ops(drive.Maker).CloseCustomerWithResponse(ctx, s.holder.CustomerID)))

	assert.Equal(t, "422 hold_exceeded legs.0.hold_id", s.capture(whole, 101, false))
	assert.Equal(t, "201 201 201", s.capture(whole, 100, true)+" "+s.capture(steps, 50, true)+" "+s.capture(steps, 70, true))
	assert.Equal(t, []string{"captured 100 0", "open 120 180"}, []string{s.state(whole), s.state(steps)})
	assert.Equal(t, "422 hold_exceeded legs.0.hold_id", s.capture(steps, 181, false))

	// The customer sees what is left of each, and a stranger sees nothing.
	seen := drive.Must(s.holder.Write().ListAccountHoldsWithResponse(ctx, s.holder.AccountID, nil))(t).JSON200.Items
	require.Len(t, seen, 3)
	assert.Equal(t, []any{steps.HoldID, int64(180), steps.Description}, []any{seen[1].HoldID, seen[1].Amount, seen[1].Description})
	assert.Equal(t, "404 not_found", drive.Result(s.NewCustomer(0).Write().ListAccountHoldsWithResponse(ctx, s.holder.AccountID, nil)))

	// Nothing is available, so the fee is paid from what the capture frees, although it comes first.
	withFee := drive.CaptureOf(part, s.payable, 150, false)
	withFee.Legs[1].Amount += 10
	withFee.Legs = append([]ledgerclient.NewLeg{drive.Debit(s.holder.AccountID, 10)}, withFee.Legs...)
	posted := s.post("with-fee", withFee)
	require.Equal(t, "201", drive.Outcome(posted))
	assert.Equal(t, part.HoldID, s.post("with-fee", withFee).JSON201.Legs[1].HoldID, "a repeat takes nothing more")
	withFee.Legs[1].KeepRest = true
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(s.post("with-fee", withFee)))
	assert.Equal(t, "captured 150 0", s.state(part))
	assert.Equal(t, [2]int64{620, 40}, s.balances())

	assert.Equal(t, []string{"200", "200", "200", "409 hold_captured"}, []string{s.release(steps), s.release(unused), s.release(unused), s.release(part)})
	assert.Equal(t, []string{"released 120 0", "released 0 0"}, []string{s.state(steps), s.state(unused)})
	assert.Equal(t, "422 hold_ended legs.0.hold_id", s.capture(unused, 1, false))
	assert.Equal(t, [2]int64{620, 620}, s.balances())
	assert.Len(t, drive.Must(s.api.GetHoldWithResponse(ctx, steps.HoldID))(t).JSON200.Captures, 2)

	// A reversal gives the money back, and holds none of it again.
	require.Equal(t, "201", drive.Outcome(drive.Reverse(t, s.api, posted.JSON201.TransactionID, rand.Text())))
	assert.Equal(t, []any{"captured 150 0", [2]int64{780, 780}}, []any{s.state(part), s.balances()})

	list := func(params ledgerclient.ListHoldsParams) (ids []string, next *string) {
		page := drive.Must(s.api.ListHoldsWithResponse(ctx, &params))(t).JSON200
		for _, h := range page.Items {
			ids = append(ids, h.HoldID)
		}
		return ids, page.NextCursor
	}
	first, next := list(ledgerclient.ListHoldsParams{AccountID: &s.holder.AccountID, Limit: new(3)})
	rest, _ := list(ledgerclient.ListHoldsParams{Cursor: next})
	assert.Equal(t, []string{unused.HoldID, steps.HoldID, part.HoldID, whole.HoldID}, append(first, rest...))
	captured, _ := list(ledgerclient.ListHoldsParams{AccountID: &s.holder.AccountID, Status: new(ledgerclient.HoldStatusCaptured)})
	assert.Equal(t, []string{part.HoldID, whole.HoldID}, captured)
	assert.NotContains(t, string(drive.Must(s.LedgerWith(s.Operators[drive.Support].Token).GetHoldWithResponse(ctx, part.HoldID))(t).Body), part.Description)
	assert.Regexp(t, `wonjang_holds_total\{event="captured"\} [1-9]`, drive.Metrics(t, s.Addresses.WriteMetrics))
}

func TestHoldsAndCapturesThatAreRefused(t *testing.T) {
	s, ctx := newCardScheme(t, 1000), t.Context()
	clearing := drive.Must(s.api.ListChartAccountsWithResponse(ctx, &ledgerclient.ListChartAccountsParams{Code: new("clearing"), Currency: new("KRW")}))(t).JSON200.Items[0]
	for outcome, changes := range map[string][]func(*ledgerclient.NewHold){
		"400 invalid_request account_id":  {func(h *ledgerclient.NewHold) { h.AccountID = s.holder.CustomerID }},
		"400 invalid_request amount":      {func(h *ledgerclient.NewHold) { h.Amount = 0 }},
		"400 invalid_request description": {func(h *ledgerclient.NewHold) { h.Description = "two\nlines" }},
		"400 invalid_request expires_at": {
			func(h *ledgerclient.NewHold) { h.ExpiresAt = time.Now().Add(-time.Minute) }, func(h *ledgerclient.NewHold) { h.ExpiresAt = time.Now().AddDate(2, 0, 0) },
		},
		"422 insufficient_funds":  {func(h *ledgerclient.NewHold) { h.Amount = 1001 }},
		"422 currency_mismatch":   {func(h *ledgerclient.NewHold) { h.Currency = "USD" }},
		"422 account_controlled":  {func(h *ledgerclient.NewHold) { h.AccountID = clearing.AccountID }},
		"422 recipient_not_found": {func(h *ledgerclient.NewHold) { h.AccountID = "acc_" + s.holder.CustomerID[4:] }},
	} {
		for _, change := range changes {
			wanted := drive.HoldOf(s.holder.AccountID, 100)
			change(&wanted)
			assert.Equal(t, outcome, drive.Result(s.place(rand.Text(), wanted)), "%+v", wanted)
		}
	}

	// A key keeps its answer, even once the money is there.
	all, wanted := s.hold(1000), drive.HoldOf(s.holder.AccountID, 100)
	assert.Equal(t, "422 insufficient_funds", drive.Result(s.place("declined", wanted)))
	require.Equal(t, "200", s.release(all))
	assert.Equal(t, "422 insufficient_funds", drive.Result(s.place("declined", wanted)))
	assert.Equal(t, "409 idempotency_key_reused", drive.Result(s.place("declined", drive.HoldOf(s.holder.AccountID, 101))))
	assert.Equal(t, "400 invalid_request Idempotency-Key", drive.Result(s.place("", wanted)))

	h, neighbour := s.hold(100), s.NewCustomer(100)
	for outcome, change := range map[string]func(debit, credit *ledgerclient.NewLeg){
		"422 hold_not_found legs.0.hold_id":    func(debit, _ *ledgerclient.NewLeg) { debit.AccountID = neighbour.AccountID },
		"400 invalid_request legs.0.hold_id":   func(debit, _ *ledgerclient.NewLeg) { debit.HoldID = h.AccountID },
		"400 invalid_request legs.1.hold_id":   func(_, credit *ledgerclient.NewLeg) { credit.HoldID = h.HoldID },
		"400 invalid_request legs.0.keep_rest": func(debit, _ *ledgerclient.NewLeg) { debit.HoldID, debit.KeepRest = "", true },
	} {
		capture := drive.CaptureOf(h, s.payable, 100, false)
		change(&capture.Legs[0], &capture.Legs[1])
		assert.Equal(t, outcome, drive.Outcome(s.post(rand.Text(), capture)))
	}
	twice := drive.CaptureOf(h, s.payable, 60, true)
	twice.Legs = append(twice.Legs, twice.Legs...)
	assert.Equal(t, "422 hold_exceeded legs.2.hold_id", drive.Outcome(s.post(rand.Text(), twice)))
	overdrawn := drive.CaptureOf(h, s.payable, 100, false)
	overdrawn.Legs[1].Amount += 101
	overdrawn.Legs = append(overdrawn.Legs, drive.Debit(neighbour.AccountID, 101))
	assert.Equal(t, "422 insufficient_funds legs.2.amount", drive.Outcome(s.post(rand.Text(), overdrawn)))
	assert.Equal(t, "404 not_found", s.release(ledgerclient.Hold{HoldID: "hld_" + h.AccountID[4:]}))

	limited := s
	limited.api = s.LedgerAs(s.NewBackEnd("ledger:post"))
	assert.Equal(t, []string{"403 forbidden", "403 forbidden", "403 forbidden legs.0.account_id", "201"}, []string{
		drive.Result(limited.place(rand.Text(), wanted)), limited.release(h), limited.capture(h, 1, true), drive.Result(limited.place(rand.Text(), drive.HoldOf(s.payable, 5))),
	})

	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).FreezeAccountWithResponse(ctx, s.holder.AccountID)))
	assert.Equal(t, "422 account_inactive", drive.Result(s.place(rand.Text(), wanted)))
	assert.Equal(t, "422 account_inactive legs.0.account_id", s.capture(h, 1, true))
	assert.Equal(t, "open 0 100", s.state(h), "no refusal has touched it")
	assert.Equal(t, "200", s.release(h))
	assert.Equal(t, [2]int64{1000, 1000}, s.balances())
}

func TestExpiryFreesTheMoneyOfAnIdleAccount(t *testing.T) {
	s := newCardScheme(t, 1000)
	h := s.expiringSoon(700)
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, [2]int64{1000, 1000}, s.balances()) })

	assert.False(t, drive.Must(s.api.GetHoldWithResponse(t.Context(), h.HoldID))(t).JSON200.EndedAt.Before(h.ExpiresAt))
	assert.Equal(t, []string{"422 hold_expired legs.0.hold_id", "200", "expired 0 0"}, []string{s.capture(h, 1, false), s.release(h), s.state(h)})
}

func TestAHoldEndsOneWayWhoeverRaces(t *testing.T) {
	s := newCardScheme(t, 10_000)
	at := []cardScheme{s, s.atSecondWriter()}
	race := func(count int, call func(s cardScheme, i int) string) map[string]int {
		tally := map[string]int{}
		for _, outcome := range drive.Race(t, count, func(i int) (string, error) { return call(at[i%2], i), nil }) {
			tally[outcome]++
		}
		return tally
	}
	const ended, expired = "422 hold_ended legs.0.hold_id", "422 hold_expired legs.0.hold_id"

	wanted := drive.HoldOf(s.holder.AccountID, 100)
	assert.Equal(t, map[string]int{"201": 10}, race(10, func(s cardScheme, _ int) string { return drive.Result(s.place("one-key", wanted)) }))
	assert.Equal(t, [2]int64{10_000, 9900}, s.balances())
	once, inSteps := *drive.Must(s.place("one-key", wanted))(t).JSON201, s.hold(100)
	assert.Equal(t, map[string]int{"201": 1, ended: 9}, race(10, func(s cardScheme, _ int) string { return s.capture(once, 40, false) }))
	assert.Equal(t, map[string]int{"201": 3, "422 hold_exceeded legs.0.hold_id": 7}, race(10, func(s cardScheme, _ int) string { return s.capture(inSteps, 30, true) }))
	require.Equal(t, "200", s.release(inSteps))
	left := int64(10_000 - 40 - 90)

	// A capture and a release meet before, at and after the instant of expiry.
	holds := make([]ledgerclient.Hold, 12)
	for i := range holds {
		holds[i] = s.expiringSoon(100)
	}
	outcomes := drive.Race(t, 2*len(holds), func(i int) (string, error) {
		h, s := holds[i/2], at[(i+i/2)%2]
		time.Sleep(time.Until(h.ExpiresAt) + time.Duration(i/2-8)*10*time.Millisecond)
		if i%2 == 0 {
			return s.capture(h, 100, false), nil
		}
		return s.release(h), nil
	})
	for i, h := range holds {
		story := [3]string{outcomes[2*i], outcomes[2*i+1], s.state(h)}
		assert.Contains(t, [][3]string{{"201", "409 hold_captured", "captured 100 0"}, {ended, "200", "released 0 0"}, {expired, "200", "expired 0 0"}}, story)
		if story[0] == "201" {
			left -= 100
		}
	}
	assert.Equal(t, [2]int64{left, left}, s.balances())

	// Holds and transfers want the same money.
	shop, third := s.NewCustomer(0), left/3
	tally := race(10, func(s cardScheme, i int) string {
		if i < 5 {
			return drive.Result(s.place(rand.Text(), drive.HoldOf(s.holder.AccountID, third)))
		}
		return drive.Result(s.holder.TrySend(rand.Text(), s.holder.Request(shop.Destination(), third)))
	})
	assert.Equal(t, map[string]int{"201": 3, "422 insufficient_funds": 7}, tally)
	s.CheckBooks()
}
