package groupcommit_test

import (
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func TestTheDatabaseHasEveryAccountOfTheChartWithItsType(t *testing.T) {
	t.Parallel()
	b := setup(t)
	var want []string
	for _, currency := range column[money.Currency](b, `SELECT DISTINCT currency FROM accounts`) {
		for _, account := range ledger.Chart {
			want = append(want, account.Number(currency)+" "+string(account.Type))
		}
	}
	assert.ElementsMatch(t, want, column[string](b, `SELECT number || ' ' || type FROM accounts WHERE owner_id IS NULL`))

	_, err := b.owner.Exec(t.Context(), `UPDATE accounts SET type = 'income' WHERE id = $1`, b.funded(0).ID)
	require.ErrorContains(t, err, "type_fits_the_owner")
}

// posting is a command that posts any legs.
func posting(currency money.Currency, legs ...ledger.Leg) command {
	return custom{
		need: func(needs *book.Needs) {
			for _, leg := range legs {
				book.Accounts.Need(needs, leg.Account)
			}
		},
		decide: func(b *book.Book) error {
			return b.Post(ledger.Transaction{ID: id.New[id.Transaction](), Transfer: id.New[id.Transfer](), Kind: ledger.Payment, Currency: currency, At: b.Now}, legs)
		},
	}
}

func TestAPostingOfAHundredLegsCommitsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben, cho := b.funded(50), b.funded(0), b.funded(0)
	legs := slices.Concat(slices.Repeat(ledger.Move(ann.ID, ben.ID, 1), 49), ledger.Move(ben.ID, cho.ID, 40))

	errs := b.together(posting(money.KRW, legs...), posting(money.KRW, legs...))

	require.NoError(t, errs[0])
	require.ErrorIs(t, errs[1], ledger.ErrInsufficientFunds, "at its third leg")
	assert.Equal(t, []money.Amount{1, 9, 40}, b.balances(ann, ben, cho))
	assert.Equal(t, []int{2, ledger.MaxLegs}, column[int](b, `SELECT count(*) FROM ledger_entries GROUP BY transaction_id ORDER BY 1`))
}

// standingOrder starts a payment with no session at all.
type standingOrder struct{ payment.Instruction }

func (o standingOrder) Decide(b *book.Book) (payment.Result, error) {
	return payment.Rules{Policy: &risk.Policy{}}.Start(b, o.Instruction, payment.Authority{Origin: audit.BySystem("standing order")})
}

func TestAPaymentKeepsItsRulesWhoeverAuthorisedIt(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(1000), b.funded(0)
	b.must(keep(&onboarding.SetLimits{Act: b.act(), ID: ann.Owner, Limits: limit.Change{Daily: new(money.Amount(150))}}))
	rent := func(month string, amount money.Amount) (payment.Result, error) {
		return groupcommit.Do(t.Context(), b.Committer, standingOrder{payment.Instruction{
			Key: transfer.Key{Caller: uuid.UUID(ann.Owner), Text: month}, Request: send(ann, ben, amount, "").Request, Rail: transfer.Internal,
		}})
	}

	first, err := rent("May", 100)
	require.NoError(t, err)
	again, err := rent("May", 100)
	require.NoError(t, err)
	_, err = rent("May", 1)
	require.ErrorIs(t, err, transfer.ErrKeyReused)
	overLimit, err := rent("June", 100)
	require.NoError(t, err)

	assert.True(t, again.Replayed)
	assert.Equal(t, first.Transfer.ID, again.Transfer.ID)
	assert.EqualValues(t, "limit_exceeded", overLimit.Transfer.Reason())
	assert.Equal(t, []money.Amount{900, 100}, b.balances(ann, ben))
	assert.Equal(t, []string{"system allowed"}, column[string](b, `SELECT actor_type || ' ' || decision FROM audit_events WHERE object_id = $1`, first.Transfer.ID))
}

func TestAPaymentDoesNotStartForADelegateWhoIsNone(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(1000), b.funded(0)

	_, err := groupcommit.Do(t.Context(), b.Committer, standingOrder{payment.Instruction{
		Key: transfer.Key{Caller: uuid.UUID(ben.Owner), Text: "May"}, Request: send(ann, ben, 1, "").Request, Rail: transfer.Internal, Owner: ann.Owner,
	}})

	assert.Equal(t, "delegation_revoked", problem.CodeOf(err))
	assert.Equal(t, []money.Amount{1000, 0}, b.balances(ann, ben))
}
