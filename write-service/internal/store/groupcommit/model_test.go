package groupcommit_test

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// model is the reference: a bank that does one thing at a time, in memory, and
// shares no rule with the real one. Its methods return a problem's code, or "".
type model struct {
	accounts  []*modelAccount
	customers map[id.Customer]*modelCustomer
}

type modelAccount struct {
	holder
	status  ledger.Status
	moves   []money.Amount
	changes int64 // of status
}

type modelCustomer struct {
	perTransfer, daily money.Amount
	sent               map[int64]money.Amount // by day
	keys               map[string]*modelTransfer
}

type modelTransfer struct {
	request transfer.Request
	decline string
	id      id.Transfer // whichever the real bank chose
}

type modelApproval struct {
	request approval.Approval
	account *modelAccount
	status  approval.Status
}

func (a *modelAccount) balance() (total money.Amount) {
	for _, move := range a.moves {
		total += move
	}
	return total
}

// send also returns the transfer that the key stands for, unless it refuses.
func (m *model) send(caller id.Customer, key string, from, to *modelAccount, request transfer.Request, at time.Time) (*modelTransfer, string) {
	sender := m.customers[caller]
	if earlier := sender.keys[key]; earlier != nil {
		if earlier.request != request {
			return nil, "idempotency_key_reused"
		}
		return earlier, ""
	}
	if from.Owner != caller {
		return nil, "not_found"
	}
	t, amount, day := &modelTransfer{request: request}, request.Amount, (at.Unix()+9*3600)/86400
	switch {
	case from.status != ledger.Active:
		t.decline = "account_inactive"
	case to == nil:
		t.decline = "recipient_not_found"
	case to.status != ledger.Active:
		t.decline = "account_inactive"
	case from == to:
		t.decline = "same_account"
	case from.Currency != to.Currency:
		t.decline = "currency_mismatch"
	case to.Owner != caller && (amount > sender.perTransfer || sender.sent[day]+amount > sender.daily):
		t.decline = "limit_exceeded"
	case amount > from.balance():
		t.decline = "insufficient_funds"
	case to.balance()+amount > money.MaxAmount:
		t.decline = "balance_overflow"
	default:
		from.moves, to.moves = append(from.moves, -amount), append(to.moves, amount)
		if to.Owner != caller {
			sender.sent[day] += amount
		}
	}
	sender.keys[key] = t
	return t, ""
}

type modelMove struct {
	account *modelAccount
	change  money.Amount
}

// postInWon makes all of the moves, in order, or none.
func postInWon(moves []modelMove) string {
	some := func(test func(*modelAccount) bool) bool {
		return slices.ContainsFunc(moves, func(m modelMove) bool { return test(m.account) })
	}
	switch {
	case !some(func(a *modelAccount) bool { return a != moves[0].account }):
		return "same_account"
	case some(func(a *modelAccount) bool { return a.status == ledger.Closed }):
		return "account_inactive"
	case some(func(a *modelAccount) bool { return a.Currency != money.KRW }):
		return "currency_mismatch"
	}
	soFar := map[*modelAccount]money.Amount{}
	for _, m := range moves {
		soFar[m.account] += m.change
		switch after := m.account.balance() + soFar[m.account]; {
		case after < 0:
			return "insufficient_funds"
		case after > money.MaxAmount:
			return "balance_overflow"
		}
	}
	for _, m := range moves {
		m.account.moves = append(m.account.moves, m.change)
	}
	return ""
}

func (a *modelAccount) setStatus(status ledger.Status) string {
	switch {
	case a.status == status:
		return ""
	case a.status == ledger.Closed:
		return "account_closed"
	case status == ledger.Closed && a.balance() != 0:
		return "account_not_empty"
	}
	a.status = status
	a.changes++
	return ""
}

func (a *modelApproval) decide(verdict approval.Status) string {
	move := a.request.Amount
	if a.request.Direction == ledger.Debit {
		move = -move
	}
	switch after := a.account.balance() + move; {
	case a.status == verdict:
		return ""
	case a.status != approval.Pending:
		return "already_decided"
	case verdict == approval.Rejected:
	case a.account.status == ledger.Closed:
		return "account_inactive"
	case after < 0:
		return "insufficient_funds"
	case after > money.MaxAmount:
		return "balance_overflow"
	default:
		a.account.moves = append(a.account.moves, move)
	}
	a.status = verdict
	return ""
}
