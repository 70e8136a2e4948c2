package groupcommit_test

import (
	"log/slog"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func TestACustomerDoesNotQueueBehindAnotherWhoWaitsForBulkWork(t *testing.T) {
	t.Parallel()
	b := setup(t)
	employee, shop, ann, bob := b.funded(100), b.funded(0), b.funded(100), b.funded(0)
	pool, err := postgres.Open(t.Context(), b.database.WriterURL, "bulk", groupcommit.Connections)
	require.NoError(t, err)
	defer pool.Close()
	bulk := b.StartBulk(pool, slog.New(slog.DiscardHandler))
	defer bulk.Close()

	holding, finish, finished := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	chunk := custom{need: func(needs *book.Needs) { book.Accounts.Need(needs, employee.ID) }, decide: func(*book.Book) error {
		close(holding)
		<-finish
		return nil
	}}
	// A batch that meets a lock is taken apart and formed again, which declares each command at least seven times.
	var declared atomic.Int32
	witness := custom{need: func(*book.Needs) { declared.Add(1) }}
	go func() {
		_, err := groupcommit.Do[any](t.Context(), bulk, chunk)
		finished <- err
	}()
	<-holding
	answers := b.startTogether(send(employee, shop, 1, "lunch"), send(ann, bob, 1, "lunch"), witness)
	assert.NoError(t, <-answers[1])
	assert.NoError(t, <-answers[2])
	close(finish)
	require.NoError(t, <-finished)
	require.NoError(t, <-answers[0])
	assert.LessOrEqual(t, declared.Load(), int32(4))
	assert.Equal(t, []money.Amount{99, 1, 1}, b.balances(employee, shop, bob))
}
