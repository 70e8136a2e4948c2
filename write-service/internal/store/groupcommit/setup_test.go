package groupcommit_test

import (
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// patience only turns a hang into a failure.
const patience = time.Minute

var trail = audittrail.New([]byte("the audit key"))

// tester is a *testing.T, or a *rapid.T.
type tester interface {
	require.TestingT
	Helper()
	Context() context.Context
}

// bank is one instance of the write service, less its HTTP.
type bank struct {
	*groupcommit.Committer
	t              tester
	database       testbed.Database
	pool, owner    *pgxpool.Pool
	maker, checker id.Operator
	log            string // a file
}

func setup(t *testing.T) bank {
	t.Helper()
	b := bank{t: t, database: testbed.NewDatabase(t), maker: id.New[id.Operator](), checker: id.New[id.Operator]()}
	var err error
	b.owner, err = pgxpool.New(t.Context(), b.database.OwnerURL)
	require.NoError(t, err)
	t.Cleanup(b.owner.Close)

	b = b.instance(t, b.database.WriterURL, groupcommit.Connections)
	for _, who := range []id.Operator{b.maker, b.checker} {
		_, _, err := operator.Roster{Pool: b.pool, Trail: trail}.Add(t.Context(), audit.BySystem("test").Does("operator.add", audit.On(who)), who.String(), operator.Roles)
		require.NoError(t, err)
	}
	return b
}

// instance starts another instance on the same database.
func (b bank) instance(t *testing.T, url string, connections int32) bank {
	t.Helper()
	var err error
	b.pool, err = postgres.Open(t.Context(), url, "test", connections)
	require.NoError(t, err)
	t.Cleanup(b.pool.Close)
	b.log = filepath.Join(t.TempDir(), "log")
	log, err := os.Create(b.log)
	require.NoError(t, err)
	t.Cleanup(func() { _ = log.Close() })
	b.Committer = groupcommit.Start(b.pool, trail, slog.New(slog.NewTextHandler(log, nil)))
	t.Cleanup(b.Close)
	return b
}

// command is one of any type, so that several can be listed together.
type command = book.Command[any]

// kept is a command that keeps its result for the test.
type kept[Result any] struct {
	book.Command[Result]
	result Result
}

func keep[Result any](c book.Command[Result]) *kept[Result] { return &kept[Result]{Command: c} }

func (k *kept[Result]) Decide(b *book.Book) (_ any, err error) {
	k.result, err = k.Command.Decide(b)
	return k.result, err
}

// sending is the same for a Send, with the members of both at hand.
type sending struct {
	payment.Send
	payment.Result
}

func (s *sending) Decide(b *book.Book) (_ any, err error) {
	s.Result, err = s.Send.Decide(b)
	return s.Result, err
}

func do(ctx context.Context, b bank, c command) error {
	_, err := groupcommit.Do(ctx, b.Committer, c)
	return err
}

func (b bank) do(c command) error { return do(b.t.Context(), b, c) }

func (b bank) must(commands ...command) {
	b.t.Helper()
	for _, err := range b.together(commands...) {
		require.NoError(b.t, err)
	}
}

// custom is a command made of functions. Either may be nil.
type custom struct {
	need   func(*book.Needs)
	decide func(*book.Book) error
}

func (c custom) Need(needs *book.Needs) {
	if c.need != nil {
		c.need(needs)
	}
}

func (c custom) Decide(b *book.Book) (any, error) {
	if c.decide == nil {
		return nil, nil
	}
	return nil, c.decide(b)
}

// start runs a command in the background.
func (b bank) start(c command) <-chan error {
	answer, ctx := make(chan error, 1), b.t.Context()
	go func() { answer <- do(ctx, b, c) }()
	return answer
}

// stall keeps the committer busy, outside any transaction, until resume is called.
func (b bank) stall() (resume func()) {
	ctx, resume := context.WithCancel(b.t.Context())
	stalled := make(chan struct{})
	signal := sync.OnceFunc(func() { close(stalled) })
	answer := b.start(custom{need: func(*book.Needs) { signal(); <-ctx.Done() }})
	select {
	case <-stalled:
	case err := <-answer:
		require.FailNow(b.t, "the committer did not start", err)
	}
	return resume
}

// startTogether puts commands in one batch, in order.
func (b bank) startTogether(commands ...command) []<-chan error {
	defer b.stall()()
	answers := make([]<-chan error, len(commands))
	for i, command := range commands {
		answers[i] = b.start(command)
		for b.Waiting() <= i {
			runtime.Gosched()
		}
	}
	return answers
}

func (b bank) together(commands ...command) []error {
	errs := make([]error, len(commands))
	for i, answer := range b.startTogether(commands...) {
		errs[i] = <-answer
	}
	return errs
}

func (b bank) act() audit.Act {
	return audit.ByOperator(b.maker, "test").Does("test", audit.On(b.maker))
}

// holder is an account, and its owner signed in.
type holder struct {
	caller session.Caller
	ledger.Account
}

// customer adds one with an empty account in each currency.
func (b bank) customer(currencies ...money.Currency) []holder {
	b.t.Helper()
	owner := id.New[id.Customer]()
	enrol := keep(&onboarding.EnrolFirstDevice{Act: b.act(), NewDevice: onboarding.NewDevice{
		ID: id.New[id.Device](), Customer: owner, Enrolment: customer.Enrolment{Key: []byte("unused")},
	}})
	commands := []command{keep(&onboarding.AddCustomer{Act: b.act(), ID: owner, Name: "홍길동", Limits: limit.Default}), enrol}
	var opened []*kept[ledger.Account]
	for _, currency := range currencies {
		open := keep(&onboarding.OpenAccount{Act: b.act(), ID: id.New[id.Account](), Owner: owner, Currency: currency, Numbers: onboarding.DrawNumbers()})
		opened, commands = append(opened, open), append(commands, open)
	}
	b.must(commands...)

	caller := session.Caller{Session: token.Session{ID: id.New[id.Session](), Customer: owner, Device: enrol.result.ID}, CorrelationID: "req-1"}
	holders := make([]holder, len(opened))
	for i, open := range opened {
		holders[i] = holder{caller, open.result}
	}
	return holders
}

// funded adds a customer with one account.
func (b bank) funded(balance money.Amount) holder {
	b.t.Helper()
	h := b.customer(money.KRW)[0]
	if balance > 0 {
		require.NoError(b.t, b.do(b.verdict(b.request(h, ledger.Credit, balance), approval.Approved)))
	}
	return h
}

func (b bank) request(h holder, direction ledger.Direction, amount money.Amount) approval.Approval {
	b.t.Helper()
	asked := approval.Request{Kind: approval.Adjustment, Account: h.ID, Direction: direction, Amount: amount, Reason: "test"}
	request, _, err := correction.Requests{Pool: b.pool, Trail: trail}.Request(b.t.Context(), b.act(), rand.Text(), asked)
	require.NoError(b.t, err)
	return request
}

func (b bank) verdict(request approval.Approval, verdict approval.Status) command {
	act := audit.ByOperator(b.checker, "test").Does("approval.decide", audit.On(request.ID))
	return keep(&correction.Verdict{Act: act, Request: request, Verdict: verdict, BankCode: "097"})
}

func send(from, to holder, amount money.Amount, key string) *sending {
	return &sending{Send: payment.Send{Rules: payment.Rules{Policy: &risk.Policy{}}, Caller: from.caller, Key: key, Rail: transfer.Internal, Request: transfer.Request{
		Source: from.ID, Destination: transfer.Destination{BankCode: "097", AccountNumber: to.Number}, Amount: amount, Currency: from.Currency,
	}}}
}

// column returns what is stored, as the database's owner sees it.
func column[T any](b bank, query string, args ...any) []T {
	b.t.Helper()
	values, err := postgres.All(b.t.Context(), b.owner, pgx.RowTo[T], query, args...)
	require.NoError(b.t, err)
	return values
}

func (b bank) exec(statement string, args ...any) {
	b.t.Helper()
	_, err := b.owner.Exec(b.t.Context(), statement, args...)
	require.NoError(b.t, err)
}

func (b bank) balances(holders ...holder) (balances []money.Amount) {
	b.t.Helper()
	for _, h := range holders {
		balances = append(balances, column[money.Amount](b, `SELECT ledger_balance FROM accounts WHERE id = $1`, h.ID)...)
	}
	return balances
}
