package clearing_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

var start = time.Date(2026, 8, 16, 1, 0, 0, 0, time.UTC)

// story is one transfer of 300 won from an account of 1,000. Its first attempt is
// to be sent by second 3, so "not found" is final after second 13.
type story struct {
	t       require.TestingT
	book    *book.Book
	network *routing.Network
	send    *payment.Send
	sent    transfer.Transfer // as that command left it
}

func decide[Result any](s story, command book.Command[Result]) Result {
	result, err := book.Decide(s.book, command)
	require.NoError(s.t, err)
	return result
}

func refusalOf[Result any](s story, command book.Command[Result]) error {
	_, err := book.Decide(s.book, command)
	return err
}

func begin(t require.TestingT, policy routing.NotFoundPolicy, alternate string, edits ...func(*transfer.Request)) story {
	route := routing.Route{CallTimeout: 3 * time.Second, FinalityWindow: 10 * time.Second, NotFound: policy, Can: rail.Abilities{Inquire: true, NotFoundIsFinal: true}}
	s := story{t: t, book: book.New(), network: &routing.Network{
		Currency: money.KRW, Routes: map[string]routing.Route{"primary": route, "alternate": route},
		Institutions: map[string]routing.Institution{"088": {Route: "primary", Alternate: alternate}},
		Inquiries:    routing.Inquiries{FirstPause: time.Second, LongestPause: time.Minute, Tries: 3, AlertAfter: 10 * time.Minute},
	}}
	caller := session.Caller{Session: token.Session{Customer: id.New[id.Customer](), Device: id.New[id.Device]()}}
	source := ledger.Open(id.New[id.Account](), caller.Customer, "1", money.KRW, start)
	source.Balance = 1000
	s.book.Now = start
	book.Customers.Load(s.book, new(customer.Customer{ID: caller.Customer, Limits: limit.Default}))
	book.Devices.Load(s.book, new(customer.Device{ID: caller.Device, Customer: caller.Customer}))
	book.Accounts.Load(s.book, new(source))
	for _, account := range ledger.Chart {
		book.Accounts.Load(s.book, new(ledger.Open(id.New[id.Account](), id.Customer{}, account.Number(money.KRW), money.KRW, start)))
	}

	s.send = &payment.Send{Caller: caller, Key: "key", Rail: transfer.Interbank, Rules: payment.Rules{Network: s.network, Policy: &risk.Policy{}}, Request: transfer.Request{
		Source: source.ID, Destination: transfer.Destination{BankCode: "088", AccountNumber: "2"}, Amount: 300, Currency: money.KRW,
	}}
	for _, edit := range edits {
		edit(&s.send.Request)
	}
	s.sent = decide(s, s.send).Transfer
	return s
}

func (s story) transfer() transfer.Transfer {
	t := book.Transfers.Get(s.book, s.sent.ID)
	return t
}

func (s story) source() ledger.Account {
	account := book.Accounts.Get(s.book, s.send.Request.Source)
	return account
}

var outcomes = map[string]rail.Outcome{
	"settled":      {Kind: rail.Settled},
	"rejected":     {Kind: rail.Rejected, Code: "AC01"},
	"too_late":     {Kind: rail.Rejected, Code: rail.TooLate},
	"timeout":      {Kind: rail.Unknown, Code: rail.Timeout},
	"pending":      {Kind: rail.Unknown, Code: rail.Pending},
	"not_found":    {Kind: rail.Unknown, Code: rail.NotFound},
	"inconclusive": {Kind: rail.Unknown, Code: rail.Inconclusive},
	"circuit_open": {Kind: rail.NotSent, Code: rail.CircuitOpen},
	"unsupported":  {Kind: rail.NotSent, Code: rail.Unsupported},
	"no_route":     {Kind: rail.NotSent, Code: rail.NoRoute},
}

// apply applies one event: "pay 1 timeout", "ask 1 not_found 14" for an inquiry that
// started at second 14, "return 1", or "misreturn 1" for one of more than was paid.
// A commit comes 5 s after its inquiry's start.
func (s story) apply(event string) {
	var verb, outcome string
	var attempt, second int
	_, _ = fmt.Sscan(event, &verb, &attempt, &outcome, &second)
	if verb == "return" {
		require.Empty(s.t, s.applyReturn(attempt, func(*clearing.ApplyReturn) {}))
		return
	}
	if verb == "misreturn" {
		require.Equal(s.t, rail.WrongAmount, s.applyReturn(attempt, func(c *clearing.ApplyReturn) { c.Return.Amount++ }))
		return
	}
	require.Contains(s.t, outcomes, outcome)
	report := clearing.Report{Attempt: attempt, SendBy: s.transfer().Attempt(attempt).SendBy, Outcome: outcomes[outcome]}
	if verb == "ask" {
		report.AskedAt = start.Add(time.Duration(second) * time.Second)
		if committed := report.AskedAt.Add(5 * time.Second); committed.After(s.book.Now) {
			s.book.Now = committed
		}
	}
	attempts := len(s.transfer().NetworkState.Attempts)
	command := &clearing.ApplyOutcome{Network: s.network, About: s.sent, Report: report}
	result := decide(s, command)
	require.Equal(s.t, len(s.transfer().NetworkState.Attempts) > attempts, result.Order != nil, "an order is for a new attempt, and only that")
}

func (s story) applyReturn(attempt int, edit func(*clearing.ApplyReturn)) rail.Refusal {
	command := &clearing.ApplyReturn{Network: s.network, Route: []string{"primary", "alternate"}[attempt-1], About: s.sent, Attempt: attempt, Return: rail.Return{
		Amount: 300, Currency: money.KRW,
	}}
	edit(command)
	return decide(s, command).Refusal
}

// ending sums the transfer up, once it has checked that the money agrees with it.
func (s story) ending() string {
	t, source := s.transfer(), s.source()
	clearing := s.book.BankAccount(ledger.ClearingAccount, money.KRW)
	sender := book.Customers.Get(s.book, source.Owner)
	expected := map[transfer.Status][5]money.Amount{
		transfer.Reserved: {1000, 700, 0, 300, 0},
		transfer.Unknown:  {1000, 700, 0, 300, 0},
		transfer.Posted:   {700, 700, 300, 300, 1},
		transfer.Failed:   {1000, 1000, 0, 0, 0},
		transfer.Reversed: {1000, 1000, 0, 300, 2},
	}[t.Status()]
	require.Equal(s.t, expected, [5]money.Amount{source.Balance, source.Available(), clearing.Balance, sender.Usage.Amount, money.Amount(len(s.book.Stages()[0].Postings))},
		"balance, available, clearing, usage and postings when %s", t.Status())
	require.Equal(s.t, source.Version, t.SourceVersion)

	words := []string{string(t.Status())}
	if t.Status() == transfer.Failed {
		words = append(words, string(t.Reason()))
	}
	if len(t.NetworkState.Attempts) > 1 {
		words = append(words, "rerouted")
	}
	if t.NextActionAt != nil {
		words = append(words, "due")
	}
	return strings.TrimSpace(strings.Join(append(words, string(t.Attention)), " "))
}
