package paperwork

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/past"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

// Request asks for a statement.
type Request struct {
	Account    id.Account
	From, To   *time.Time // nil for the account's opening, and for now
	MaxEntries int64
}

// Draft is a statement that may be issued, and whose entries have not been read yet.
type Draft struct {
	statement history.Statement
	span      history.Span
	delegate  bool
}

// Len returns how many entries the statement has.
func (d Draft) Len() int64 { return d.span.Len() }

// Draft checks a request, and fixes which entries its statement has. That is quick, however many they are.
func (i *Issuer) Draft(ctx context.Context, caller token.Session, request Request) (Draft, error) {
	account, err := i.balances.Balance(ctx, caller, request.Account, 0)
	if err != nil {
		return Draft{}, err
	}
	zone, err := i.zone()
	if err != nil {
		return Draft{}, err
	}
	period, err := i.ledger.Period(ctx, request.Account, request.From, request.To)
	if err != nil {
		return Draft{}, err
	}
	if period.Len() > 0 && period.First <= period.Archived {
		return Draft{}, i.ledger.Refusal(ctx)
	}
	if period.Len() > request.MaxEntries {
		return Draft{}, problem.New(problem.Declined, "statement_too_long", fmt.Sprintf(
			"The period has %d entries, and a statement in this form has at most %d. Ask for a shorter period.", period.Len(), request.MaxEntries))
	}
	from, to := request.bounds(period)
	return Draft{span: period.Span, delegate: account.Delegated(), statement: history.Statement{
		Account: request.Account, AccountName: account.Name, Currency: money.Currency(account.Currency),
		Holder: history.Counterparty{Name: period.Holder, BankCode: i.balances.BankCode(), AccountNumber: account.AccountNumber},
		Zone:   zone, From: inZone(from, zone), To: inZone(to, zone), AsOf: period.AsOf.In(zone),
		Final: request.To != nil && !period.Cutoff.Before(to) && !period.Cutoff.After(clock.Now().Add(past.MaxLead)),
	}}, nil
}

// bounds fills in the ends that a request leaves open, and keeps them in order.
func (r Request) bounds(period ledger.Period) (from, to time.Time) {
	switch {
	case r.From != nil && r.To != nil:
		return *r.From, *r.To
	case r.From != nil:
		return *r.From, slices.MaxFunc([]time.Time{*r.From, period.AsOf}, time.Time.Compare)
	case r.To != nil:
		return slices.MinFunc([]time.Time{period.OpenedAt, *r.To}, time.Time.Compare), *r.To
	}
	return period.OpenedAt, period.AsOf
}

// inZone leaves a time as it came if RFC 3339 cannot write it in the zone, whose oldest offsets have seconds.
func inZone(at time.Time, zone *time.Location) time.Time {
	local := at.In(zone)
	if _, offset := local.Zone(); offset%60 != 0 || local.Year() < 0 || local.Year() > 9999 {
		return at
	}
	return local
}

// Statement reads a draft's entries. They never change, so it adds up whatever is posted meanwhile.
func (i *Issuer) Statement(ctx context.Context, draft Draft) (_ history.Statement, err error) {
	s, span := draft.statement, draft.span
	if s.Opening, err = i.ledger.BalanceAfter(ctx, s.Account, span.First-1); err != nil {
		return history.Statement{}, err
	}
	if s.Closing, err = i.ledger.BalanceAfter(ctx, s.Account, span.End-1); err != nil {
		return history.Statement{}, err
	}
	s.Entries = make([]history.Entry, 0, span.Len())
	query := history.Query{Account: s.Account, Since: span.First, Before: &span.End, Limit: history.BlockSize, Delegate: draft.delegate}
	for query.Before != nil {
		page, err := i.ledger.Read(ctx, query)
		if err != nil {
			return history.Statement{}, err
		}
		for _, e := range page.Entries {
			e.PostedAt = e.PostedAt.In(s.Zone)
			s.Entries = append(s.Entries, e)
		}
		query.Before = page.Next
	}
	slices.Reverse(s.Entries)
	if err := s.Check(span); err != nil { // as when a standby that is behind has taken over
		return history.Statement{}, fmt.Errorf("%w: %w", problem.ErrUnavailable, err)
	}
	return s, nil
}
