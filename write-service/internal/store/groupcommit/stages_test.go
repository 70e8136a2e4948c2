package groupcommit_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// inOneCommit runs commands in one batch, and checks that PostgreSQL took it whole.
func (b bank) inOneCommit(commands ...command) {
	b.t.Helper()
	before := column[int](b, `SELECT count(DISTINCT written_by) FROM audit_events`)[0]
	b.must(commands...)
	require.Equal(b.t, []int{before + 1}, column[int](b, `SELECT count(DISTINCT written_by) FROM audit_events`), "commits")
}

func lower(h holder, change limit.Change, policy *risk.Policy) command {
	return keep(&onboarding.LowerLimits{Caller: h.caller, Limits: change, In: onboarding.Currency{Code: h.Currency, Tiers: policy.Tiers}})
}

func TestLoweringALimitAfterATransferDoesNotSpoilTheBatch(t *testing.T) {
	t.Parallel()
	b, ten := setup(t), new(money.Amount(10))
	policy, err := policyfile.Load("")
	require.NoError(t, err)
	policy.Profiles = nil // its tiers, and no risk rules

	for _, currency := range []money.Currency{money.KRW, "USD"} {
		for _, change := range []limit.Change{{PerTransfer: ten}, {Daily: ten}, {PerRecipient: ten}} {
			ann, ben, other := b.customer(currency)[0], b.customer(currency)[0], b.funded(1)
			b.must(b.verdict(b.request(ann, ledger.Credit, 1000), approval.Approved))
			before, after, small := send(ann, ben, 100, "before"), send(ann, ben, 100, "after"), send(ann, ben, 5, "small")
			before.Policy, after.Policy, small.Policy = policy, policy, policy

			b.inOneCommit(before, lower(ann, change, policy), after, small, send(other, b.funded(0), 1, "a neighbour"))

			assert.Equal(t, transfer.Posted, before.Transfer.Status())
			assert.EqualValues(t, "limit_exceeded", after.Transfer.Reason())
			assert.Equal(t, change.PerTransfer != nil, small.Transfer.Status() == transfer.Posted)
			assert.Equal(t, []money.Amount{0}, b.balances(other))
		}
	}
}

func TestALimitThatIsRaisedForOneTransferInABatchAllowsIt(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(1000), b.funded(0)
	limitTo := func(amount money.Amount) command {
		return keep(&onboarding.SetLimits{Act: b.act(), ID: ann.Owner, Limits: limit.Change{PerTransfer: &amount, Daily: &amount}})
	}
	b.must(limitTo(10))

	b.inOneCommit(limitTo(500), send(ann, ben, 500, "key"), limitTo(10))

	assert.Equal(t, []money.Amount{500, 500}, b.balances(ann, ben))
	assert.Equal(t, []string{"10 10 500"}, column[string](b, `SELECT concat_ws(' ', per_transfer_limit, daily_limit, used_amount) FROM customers WHERE id = $1`, ann.Owner))
}

func TestLoweringADelegatesCapAfterTheirTransferDoesNotSpoilTheBatch(t *testing.T) {
	t.Parallel()
	b := setup(t)
	owner, delegate := b.funded(1000), b.funded(0)
	capAt := func(amount money.Amount) command {
		return keep(&delegation.Grant{
			Policy: &risk.Policy{}, Caller: owner.caller, Account: owner.ID, Signed: func(string) session.Signature { return session.ValidSignature },
			Terms: customer.Terms{Delegate: delegate.Owner, Access: customer.Send, DailyCap: amount},
		})
	}
	b.must(capAt(100))

	pay := send(holder{delegate.caller, owner.Account}, delegate, 100, "key")
	// As on a delegate's second run, the owner's rows are in the batch.
	ownersRows := custom{need: payment.Instruction{Key: transfer.Key{Caller: uuid.UUID(delegate.Owner)}, Request: pay.Request, Owner: owner.Owner}.Need}

	b.inOneCommit(ownersRows, pay, capAt(10))

	assert.Equal(t, []money.Amount{900, 100}, b.balances(owner, delegate))
	assert.Equal(t, []string{"10 100"}, column[string](b, `SELECT concat_ws(' ', daily_cap, used_amount) FROM delegations`))
}

// A thief adds a device just as the stolen one is revoked.
func TestADeviceThatIsAddedAndRevokedInOneBatchIsStoredAsRevoked(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann := b.funded(0)

	b.inOneCommit(
		keep(&onboarding.AddOwnDevice{Policy: &risk.Policy{}, Caller: ann.caller, ID: id.New[id.Device](), Enrolment: customer.Enrolment{Key: []byte("new")}, Signature: session.ValidSignature}),
		keep(&onboarding.RevokeDevice{Act: b.act(), Customer: ann.Owner, ID: ann.caller.Device}),
	)

	assert.Equal(t, []bool{true, true}, column[bool](b, `SELECT revoked FROM devices WHERE customer_id = $1`, ann.Owner))
}

func TestAnAccountCanBeOpenedAndPaidInOneBatch(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann := b.funded(100)
	pot := holder{ann.caller, ledger.Account{ID: id.New[id.Account](), Number: "123"}}

	b.inOneCommit(
		keep(&onboarding.OpenAccount{Act: b.act(), ID: pot.ID, Owner: ann.Owner, Currency: money.KRW, Numbers: []string{pot.Number}}),
		send(ann, pot, 30, "key"),
	)

	assert.Equal(t, []money.Amount{70, 30}, b.balances(ann, pot))
}

type heavy struct {
	command
	weight int
}

func (h heavy) Weight() int { return h.weight }

func TestHeavyCommandsDoNotShareACommit(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)

	b.must(heavy{send(ann, ben, 7, "1"), 500}, send(ann, ben, 1, "2"), heavy{send(ann, ben, 7, "3"), 500}, send(ann, ben, 1, "4"))

	assert.Equal(t, []int{1, 1}, column[int](b, `SELECT count(*) FROM transfers WHERE amount = 7 GROUP BY xmin::text`))
}
