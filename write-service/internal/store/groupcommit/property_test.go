package groupcommit_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
)

// Random commands go through the committer in random batches, and through the
// model one by one. Every answer, and all that is stored, must agree.
// A failure prints its seed; -rapid.seed runs it again, and -rapid.checks runs more.
func TestTheBankAgreesWithItsModel(t *testing.T) {
	t.Parallel()
	b := setup(t)
	rapid.Check(t, func(t *rapid.T) {
		s := newSimulation(t, b)
		for range 3 {
			var batch []step
			for range rapid.IntRange(1, 24).Draw(t, "batch size") {
				batch = append(batch, s.draw())
			}
			s.run(batch...)
		}
		s.checkStored()
	})
	require.Empty(t, column[string](b, `SELECT currency FROM accounts GROUP BY currency HAVING sum(ledger_balance) <> 0`))
	log, err := os.ReadFile(b.log)
	require.NoError(t, err)
	require.NotContains(t, string(log), "splitting a batch", "PostgreSQL refused what the commands had decided")
}

type simulation struct {
	model
	t         *rapid.T
	bank      bank
	sends     []func(change money.Amount) step // each sends again under its key
	approvals []*modelApproval
}

// step is a command, and the check of its answer, which also moves the model on.
type step struct {
	command command
	check   func(code string)
}

// newSimulation starts with two new customers, so runs can share a database.
func newSimulation(t *rapid.T, b bank) *simulation {
	b.t = t
	s := &simulation{t: t, bank: b, model: model{customers: map[id.Customer]*modelCustomer{}}}
	for _, h := range append(b.customer(money.KRW, money.KRW), b.customer(money.KRW, "USD")...) {
		s.accounts = append(s.accounts, &modelAccount{holder: h, status: ledger.Active})
		s.customers[h.Owner] = &modelCustomer{sent: map[int64]money.Amount{}, keys: map[string]*modelTransfer{}}
	}
	first, second := s.accounts[0], s.accounts[2]
	s.run(
		s.setLimits(first.Owner, 80, 150), s.setLimits(second.Owner, 80, 500),
		s.decide(s.request(first, ledger.Credit, 200), approval.Approved),
		s.decide(s.request(second, ledger.Credit, rapid.SampledFrom([]money.Amount{100, money.MaxAmount - 50}).Draw(t, "funds")), approval.Approved),
	)
	return s
}

func (s *simulation) run(steps ...step) {
	commands := make([]command, len(steps))
	for i, step := range steps {
		commands[i] = step.command
	}
	for i, err := range s.bank.together(commands...) {
		code := problem.CodeOf(err)
		if code == "" {
			require.NoError(s.t, err)
		}
		steps[i].check(code)
	}
}

func pick[T any](s *simulation, label string, from ...T) T {
	return from[rapid.IntRange(0, len(from)-1).Draw(s.t, label)]
}

// Amounts are few and round, so that balances and limits are often met exactly.
func (s *simulation) amount() money.Amount {
	return pick[money.Amount](s, "amount", 50, 10, 20, 1, 80, 81, 100)
}

func (s *simulation) draw() step {
	account := pick(s, "account", s.accounts...)
	kind := pick(s, "kind", "send", "send", "send", "send", "send", "send again", "status", "limits", "split", "adjust", "decide again")
	switch {
	case kind == "send again" && len(s.sends) > 0:
		return pick(s, "send", s.sends...)(pick[money.Amount](s, "change", 0, 0, 1))
	case kind == "status":
		status := pick(s, "status", ledger.Active, ledger.Frozen, ledger.Active, ledger.Closed)
		return step{
			keep(&onboarding.SetAccountStatus{Act: s.bank.act(), ID: account.ID, Status: status}),
			func(code string) { require.Equal(s.t, account.setStatus(status), code) },
		}
	case kind == "limits":
		return s.setLimits(account.Owner, s.amount(), pick[money.Amount](s, "daily", 1000, 100, 0))
	case kind == "split":
		return s.split()
	case kind == "adjust":
		return s.decide(s.request(account, pick(s, "direction", ledger.Credit, ledger.Debit), s.amount()), s.verdict())
	case kind == "decide again":
		return s.decide(pick(s, "approval", s.approvals...), s.verdict())
	default:
		return s.newSend(account)
	}
}

func (s *simulation) newSend(from *modelAccount) step {
	to := pick(s, "to", s.accounts[2], s.accounts[1], s.accounts[0], s.accounts[3], nil)
	caller := pick(s, "caller", from, from, from, from, s.accounts[0]).caller
	// Keys come in pairs, which clash only if one customer uses both.
	amount, key := s.amount(), strconv.Itoa(len(s.sends)/pick(s, "key", 1, 1, 2))
	again := func(change money.Amount) step {
		recipient := holder{Account: ledger.Account{Number: "404"}}
		if to != nil {
			recipient = to.holder
		}
		command := send(from.holder, recipient, amount+change, key)
		command.Caller = caller
		return step{command, func(code string) { s.checkSend(command, from, to, code) }}
	}
	s.sends = append(s.sends, again)
	return again(0)
}

// split is one posting that debits an account once, and credits two to four.
func (s *simulation) split() step {
	inWon := s.accounts[:3]
	moves := []modelMove{{account: pick(s, "payer", inWon...)}}
	for range pick(s, "payees", 2, 3, 4) {
		share := modelMove{pick(s, "payee", slices.Concat(inWon, s.accounts)...), s.amount()}
		moves[0].change -= share.change
		moves = append(moves, share)
	}
	legs := []ledger.Leg{{Account: moves[0].account.ID, Direction: ledger.Debit, Amount: -moves[0].change}}
	for _, share := range moves[1:] {
		legs = append(legs, ledger.Leg{Account: share.account.ID, Direction: ledger.Credit, Amount: share.change})
	}
	return step{posting(money.KRW, legs...), func(code string) { require.Equal(s.t, postInWon(moves), code) }}
}

func (s *simulation) checkSend(command *sending, from, to *modelAccount, code string) {
	got := command.Transfer
	want, refusal := s.send(command.Caller.Customer, command.Key, from, to, command.Request, got.CreatedAt)
	require.Equal(s.t, refusal, code)
	if refusal != "" {
		return
	}
	require.Equal(s.t, !want.id.IsZero(), command.Replayed)
	if !command.Replayed {
		want.id = got.ID
		require.Equal(s.t, from.version(), got.SourceVersion)
	}
	require.Equal(s.t, want.id, got.ID)
	require.Equal(s.t, want.request, got.Request)
	require.Equal(s.t, want.decline, string(got.Reason()))
	require.Equal(s.t, want.status(), got.Status())
}

func (a *modelAccount) version() int64 { return 1 + a.changes + int64(len(a.moves)) }

func (t *modelTransfer) status() transfer.Status {
	if t.decline != "" {
		return transfer.Failed
	}
	return transfer.Posted
}

func (s *simulation) setLimits(owner id.Customer, perTransfer, daily money.Amount) step {
	return step{
		keep(&onboarding.SetLimits{Act: s.bank.act(), ID: owner, Limits: limit.Change{PerTransfer: &perTransfer, Daily: &daily}}),
		func(code string) {
			require.Empty(s.t, code)
			s.customers[owner].perTransfer, s.customers[owner].daily = perTransfer, daily
		},
	}
}

func (s *simulation) request(account *modelAccount, direction ledger.Direction, amount money.Amount) *modelApproval {
	a := &modelApproval{request: s.bank.request(account.holder, direction, amount), account: account, status: approval.Pending}
	s.approvals = append(s.approvals, a)
	return a
}

func (s *simulation) verdict() approval.Status {
	return pick(s, "verdict", approval.Approved, approval.Approved, approval.Rejected)
}

func (s *simulation) decide(a *modelApproval, verdict approval.Status) step {
	return step{s.bank.verdict(a.request, verdict), func(code string) { require.Equal(s.t, a.decide(verdict), code) }}
}

func (s *simulation) checkStored() {
	for _, a := range s.accounts {
		want := []string{fmt.Sprintf("0: %s, balance %d, version %d", a.status, a.balance(), a.version())}
		var balance money.Amount
		for i, move := range a.moves {
			balance += move
			want = append(want, fmt.Sprintf("%d: %d leaves %d", i+1, move, balance))
		}
		require.Equal(s.t, want, column[string](s.bank, `
			SELECT n || ': ' || line FROM (
				SELECT 0, format('%s, balance %s, version %s', status, ledger_balance, version) FROM accounts WHERE id = $1
				UNION ALL
				SELECT sequence_no, format('%s leaves %s', CASE direction WHEN 'debit' THEN -amount ELSE amount END, balance_after)
				FROM ledger_entries WHERE account_id = $1
			) AS lines (n, line) ORDER BY n`, a.ID))
	}
	for owner, c := range s.customers {
		var want []string
		for key, t := range c.keys {
			want = append(want, fmt.Sprint(key, " ", t.status(), " ", t.decline))
		}
		require.ElementsMatch(s.t, want, column[string](s.bank, `
			SELECT concat_ws(' ', idempotency_key, status, reason_code)
			FROM transfers t LEFT JOIN audit_events a ON a.object_id = t.id WHERE caller_id = $1 AND rail <> 'adjustment'`, owner))
	}
}
