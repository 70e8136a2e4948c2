package book_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
)

// change is a command that puts accounts.
type change []id.Account

func (change) Need(*book.Needs) {}

func (c change) Decide(b *book.Book) error {
	for _, account := range c {
		b.Accounts.Put(ledger.Account{ID: account})
	}
	return nil
}

func TestARowOfABatchCarriesOnlyTheTracesThatChangedIt(t *testing.T) {
	t.Parallel()
	b, hot, first, untraced := book.New(), id.New[id.Account](), id.New[id.Account](), id.New[id.Account]()
	for _, command := range []book.Command{
		book.Traced{Command: change{first, hot, hot}, Traceparent: "one"},
		change{untraced, hot},
		book.Traced{Command: change{hot}, Traceparent: "two"},
	} {
		require.NoError(t, command.Decide(b))
	}
	assert.Equal(t, []string{"one", "two"}, b.TraceparentsOf(hot))
	assert.Equal(t, []string{"one"}, b.TraceparentsOf(first))
	assert.Nil(t, b.TraceparentsOf(untraced))
}
