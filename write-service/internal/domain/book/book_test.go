package book_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// command is made of two functions.
type command struct {
	need   func(*book.Needs)
	decide func(*book.Book) error
}

func (c command) Need(needs *book.Needs) { c.need(needs) }

func (c command) Decide(b *book.Book) (any, error) { return nil, c.decide(b) }

func run(b *book.Book, need func(*book.Needs), decide func(*book.Book) error) error {
	_, err := book.Decide(b, command{need, decide})
	return err
}

func nothing(*book.Needs) {}

func accounts(ids ...id.Account) func(*book.Needs) {
	return func(needs *book.Needs) { book.Accounts.Need(needs, ids...) }
}

func loadAccount(b *book.Book, number string) ledger.Account {
	account := ledger.Open(id.New[id.Account](), id.New[id.Customer](), number, money.KRW, time.Time{})
	book.Accounts.Load(b, new(account))
	return account
}

func TestACommandCannotUseARowThatOnlyItsNeighbourDeclared(t *testing.T) {
	t.Parallel()
	b, absent := book.New(), id.New[id.Account]()
	account := loadAccount(b, "110123456789")
	neighbour := func(needs *book.Needs) {
		book.Accounts.Need(needs, account.ID, absent)
		book.AccountsByNumber.Need(needs, account.Number)
	}
	for name, use := range map[string]func(*book.Book){
		"by id":             func(b *book.Book) { book.Accounts.Find(b, account.ID) },
		"by number":         func(b *book.Book) { book.AccountsByNumber.Find(b, account.Number) },
		"all of a key":      func(b *book.Book) { book.AccountsByNumber.All(b, account.Number) },
		"one that is not":   func(b *book.Book) { book.Accounts.Find(b, absent) },
		"without a reading": func(b *book.Book) { book.Accounts.Put(b, account) },
	} {
		useAfter := func(need func(*book.Needs)) error {
			return run(b, need, func(b *book.Book) error { use(b); return nil })
		}
		require.NoError(t, useAfter(neighbour), name)
		func() {
			defer func() {
				message := fmt.Sprint(recover())
				assert.Contains(t, message, "did not declare", name)
				assert.NotContains(t, message, account.Number, "it goes into the log")
			}()
			_ = useAfter(nothing)
		}()
	}
}

func TestARowThatWasDeclaredOneWayCanBeReadByItsID(t *testing.T) {
	t.Parallel()
	b := book.New()
	account := loadAccount(b, "1")
	require.NoError(t, run(b, func(needs *book.Needs) { book.AccountsByNumber.Need(needs, "1") }, func(b *book.Book) error {
		assert.Equal(t, account, book.Accounts.Get(b, account.ID))
		return nil
	}))
}

func TestARowThatMustExistIsNeverZero(t *testing.T) {
	t.Parallel()
	absent := id.New[id.Account]()
	require.NoError(t, run(book.New(), accounts(absent), func(b *book.Book) error {
		_, found := book.Accounts.Find(b, absent)
		assert.False(t, found)
		assert.Panics(t, func() { book.Accounts.Get(b, absent) })
		return nil
	}))
}

func TestNeedAlsoGoesOnOnlyIfTheBatchHasTheRows(t *testing.T) {
	t.Parallel()
	b := book.New()
	account := loadAccount(b, "1")
	learns := func(b *book.Book) error {
		if err := b.NeedAlso(accounts(account.ID)); err != nil {
			return err
		}
		book.Accounts.Get(b, account.ID)
		return nil
	}
	var more *book.NeedsMore
	require.ErrorAs(t, run(b, nothing, learns), &more)
	b.Declare(more.Need)
	require.NoError(t, run(b, nothing, learns))
}

func TestARefusedPostingChangesNothing(t *testing.T) {
	t.Parallel()
	b := book.New()
	from, to := loadAccount(b, "1"), loadAccount(b, "2")
	err := run(b, accounts(from.ID, to.ID), func(b *book.Book) error {
		return b.Post(ledger.Transaction{Currency: money.KRW}, slices.Concat(ledger.Move(from.ID, to.ID, 1)[1:], ledger.Move(from.ID, to.ID, 1)[:1]))
	})
	require.ErrorIs(t, err, ledger.ErrInsufficientFunds)
	assert.Empty(t, b.Stages()[0].Postings)
	assert.Empty(t, book.Accounts.ChangesIn(b.Stages()[0]))
}

func TestARowOfABatchCarriesOnlyTheTracesThatChangedIt(t *testing.T) {
	t.Parallel()
	b, hot, first, untraced := book.New(), id.New[id.Account](), id.New[id.Account](), id.New[id.Account]()
	change := func(traceparent string, ids ...id.Account) {
		b.Traceparent = traceparent
		require.NoError(t, run(b, accounts(ids...), func(b *book.Book) error {
			for _, account := range ids {
				book.Accounts.Put(b, ledger.Account{ID: account})
			}
			return nil
		}))
	}
	change("one", first, hot, hot)
	change("", untraced, hot)
	change("two", hot)

	assert.Equal(t, []string{"one", "two"}, b.TraceparentsOf(hot))
	assert.Equal(t, []string{"one"}, b.TraceparentsOf(first))
	assert.Nil(t, b.TraceparentsOf(untraced))
}
