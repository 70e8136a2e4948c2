package interbank_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var start = time.Date(2026, 8, 16, 1, 0, 0, 0, time.UTC)

// story is one transfer of 300 won from an account of 1,000. Its first attempt is
// to be sent by second 3, so "not found" is final after second 13.
type story struct {
	t       require.TestingT
	book    *book.Book
	network *routing.Network
	send    *payment.Send
}

func begin(t require.TestingT, policy routing.NotFoundPolicy, alternate string, edits ...func(*transfer.Request)) story {
	route := routing.Route{CallTimeout: 3 * time.Second, FinalityWindow: 10 * time.Second, NotFound: policy}
	s := story{t: t, book: book.New(), network: &routing.Network{
		Currency: money.KRW, Routes: map[string]routing.Route{"primary": route, "alternate": route},
		Institutions: map[string]routing.Institution{"088": {Route: "primary", Alternate: alternate}},
		Inquiries:    routing.Inquiries{FirstPause: time.Second, LongestPause: time.Minute, Tries: 3, AlertAfter: 10 * time.Minute},
	}}
	caller := session.Caller{Session: token.Session{Customer: id.New[id.Customer](), Device: id.New[id.Device]()}}
	source := ledger.Open(id.New[id.Account](), caller.Customer, "1", money.KRW, start)
	source.Balance = 1000
	s.book.Now = start
	s.book.Customers.Load(customer.Customer{ID: caller.Customer, Limits: limit.Default})
	s.book.Devices.Load(customer.Device{ID: caller.Device, Customer: caller.Customer})
	s.book.Accounts.Load(source)
	for _, number := range []string{ledger.ClearingNumber(money.KRW), ledger.SuspenseNumber(money.KRW)} {
		s.book.Accounts.Load(ledger.Open(id.New[id.Account](), id.Customer{}, number, money.KRW, start))
	}

	s.send = &payment.Send{Caller: caller, Key: "key", Rail: transfer.Interbank, Rules: payment.Rules{Network: s.network, Policy: &risk.Policy{}}, Request: transfer.Request{
		Source: source.ID, Destination: transfer.Destination{BankCode: "088", AccountNumber: "2"}, Amount: 300, Currency: money.KRW,
	}}
	for _, edit := range edits {
		edit(&s.send.Request)
	}
	require.NoError(t, s.send.Decide(s.book))
	return s
}

func (s story) transfer() transfer.Transfer {
	t, _ := s.book.Transfers.Get(s.send.Transfer.ID)
	return t
}

func (s story) source() ledger.Account {
	account, _ := s.book.Accounts.Get(s.send.Request.Source)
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
	"no_route":     {Kind: rail.NotSent, Code: rail.NoRoute},
}

// hear takes one event: "pay 1 timeout", "ask 1 not_found 14" for an inquiry that
// started at second 14, "return 1", or "misreturn 1" for one of more than was paid.
// A commit comes 5 s after its inquiry's start.
func (s story) hear(event string) {
	var verb, outcome string
	var attempt, second int
	_, _ = fmt.Sscan(event, &verb, &attempt, &outcome, &second)
	if verb == "return" {
		require.Empty(s.t, s.takeBack(attempt, func(*interbank.TakeBack) {}))
		return
	}
	if verb == "misreturn" {
		require.Equal(s.t, rail.WrongAmount, s.takeBack(attempt, func(c *interbank.TakeBack) { c.Return.Amount++ }))
		return
	}
	require.Contains(s.t, outcomes, outcome)
	report := interbank.Report{Attempt: attempt, SendBy: s.transfer().Network.Attempts[attempt-1].SendBy, Outcome: outcomes[outcome]}
	if verb == "ask" {
		report.AskedAt = start.Add(time.Duration(second) * time.Second)
		if committed := report.AskedAt.Add(5 * time.Second); committed.After(s.book.Now) {
			s.book.Now = committed
		}
	}
	attempts := len(s.transfer().Network.Attempts)
	conclude := &interbank.Conclude{Network: s.network, About: s.send.Transfer, Report: report}
	require.NoError(s.t, conclude.Decide(s.book))
	require.Equal(s.t, len(s.transfer().Network.Attempts) > attempts, conclude.Order != nil, "an order is for a new attempt, and only that")
}

func (s story) takeBack(attempt int, edit func(*interbank.TakeBack)) rail.Refusal {
	command := &interbank.TakeBack{Network: s.network, Route: []string{"primary", "alternate"}[attempt-1], About: s.send.Transfer, Return: rail.Return{
		Name: rail.NameOf(transfer.Reference{Transfer: s.send.Transfer.ID, Attempt: attempt}), Amount: 300, Currency: money.KRW,
	}}
	edit(command)
	require.NoError(s.t, command.Decide(s.book))
	return command.Refusal
}

// ending sums the transfer up, once it has checked that the money agrees with it.
func (s story) ending() string {
	t, source := s.transfer(), s.source()
	clearing, _ := s.book.AccountNumbered(ledger.ClearingNumber(money.KRW))
	sender, _ := s.book.Customers.Get(source.Owner)
	expected := map[transfer.Status][5]money.Amount{
		transfer.Reserved: {1000, 700, 0, 300, 0},
		transfer.Unknown:  {1000, 700, 0, 300, 0},
		transfer.Posted:   {700, 700, 300, 300, 1},
		transfer.Failed:   {1000, 1000, 0, 0, 0},
		transfer.Reversed: {1000, 1000, 0, 300, 2},
	}[t.Status()]
	require.Equal(s.t, expected, [5]money.Amount{source.Balance, source.Available(), clearing.Balance, sender.Usage.Amount, money.Amount(len(s.book.Postings))},
		"balance, available, clearing, usage and postings when %s", t.Status())
	require.Equal(s.t, source.Version, t.SourceVersion)

	words := []string{string(t.Status())}
	if t.Status() == transfer.Failed {
		words = append(words, string(t.Reason()))
	}
	if len(t.Network.Attempts) > 1 {
		words = append(words, "rerouted")
	}
	if t.NextActionAt != nil {
		words = append(words, "due")
	}
	return strings.TrimSpace(strings.Join(append(words, string(t.Attention)), " "))
}
