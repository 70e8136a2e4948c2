package groupcommit_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func TestWaitingCommandsShareACommitAndSeeThoseBefore(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben, cho := b.funded(100), b.funded(0), b.funded(0)
	first, replay := send(ann, ben, 100, "key"), send(ann, ben, 100, "key")

	b.must(first, send(ben, cho, 60, "key"), replay, send(ann, cho, 1, "too much"))

	assert.Equal(t, []money.Amount{0, 40, 60}, b.balances(ann, ben, cho))
	assert.True(t, replay.Replayed)
	assert.Equal(t, first.Transfer, replay.Transfer)
	assert.Equal(t, []int{3}, column[int](b, `SELECT count(*) FROM transfers WHERE rail = 'internal' GROUP BY xmin::text`))
}

// spoilt is a good transfer, with something done to the book afterwards.
func spoilt(good command, spoil func(*book.Book) error) command {
	return custom{need: good.Need, decide: func(b *book.Book) error {
		_, err := good.Decide(b)
		return errors.Join(err, spoil(b))
	}}
}

func TestOneBadCommandNeverFailsItsNeighbours(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben, eve, damaged := b.funded(1000), b.funded(0), b.funded(1000), b.funded(1000)
	b.exec(`UPDATE customers SET usage_day = 'infinity' WHERE id = $1`, damaged.Owner)
	nul := send(eve, ben, 500, "nul")
	nul.Request.Memo = "\x00"
	good := func() command { return send(eve, ben, 500, "bad") }
	changeTransfer := func(change func(*transfer.Transfer)) command {
		pay := send(eve, ben, 500, "bad")
		return spoilt(pay, func(b *book.Book) error {
			change(&pay.Transfer)
			book.Transfers.Put(b, pay.Transfer)
			return nil
		})
	}

	bad := map[string]command{
		"an error":                  spoilt(good(), func(*book.Book) error { return errors.New("a bug") }),
		"a panic as it decides":     spoilt(good(), func(*book.Book) error { panic("a bug") }),
		"a panic as it says needs":  custom{need: func(*book.Needs) { panic("a bug") }},
		"a panic as it is written":  changeTransfer(func(t *transfer.Transfer) { t.Steps = nil }),
		"a value pgx cannot encode": changeTransfer(func(t *transfer.Transfer) { t.Steps[0].At = time.Unix(1<<40, 0) }),
		"a row pgx cannot read":     send(damaged, ben, 500, "damaged"),
		"text PostgreSQL refuses":   nul,
		"a key PostgreSQL refuses":  send(eve, ben, 500, "\xff"),
		"audit that is not JSON": spoilt(good(), func(changes *book.Book) error {
			changes.Record(audit.Event{Details: func() {}})
			return nil
		}),
		"a row that only its neighbours declared": spoilt(good(), func(changes *book.Book) error {
			book.Accounts.Get(changes, ann.ID)
			return nil
		}),
		"money from nowhere": spoilt(good(), func(changes *book.Book) error {
			account := book.Accounts.Get(changes, eve.ID)
			account.Balance++
			book.Accounts.Put(changes, account)
			return nil
		}),
	}
	for name, command := range bad {
		errs := b.together(send(ann, ben, 1, name+"1"), command, send(ann, ben, 1, name+"2"), send(ann, ben, 1, name+"3"))
		require.NoError(t, errors.Join(errs[0], errs[2], errs[3]), name)
		require.Error(t, errs[1], name)
		assert.Empty(t, problem.CodeOf(errs[1]), "%s: trying again cannot help", name)
	}
	sent := money.Amount(3 * len(bad))
	assert.Equal(t, []money.Amount{1000 - sent, sent, 1000, 1000}, b.balances(ann, ben, eve, damaged))
}

func TestALockedRowStopsOnlyThoseWhoNeedIt(t *testing.T) {
	t.Parallel()
	for name, lock := range map[string]string{
		"account":  `SELECT FROM accounts WHERE owner_id = $1 FOR NO KEY UPDATE`,
		"customer": `SELECT FROM customers WHERE id = $1 FOR NO KEY UPDATE`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := setup(t)
			shop, ann, locked := b.funded(0), b.funded(100), b.funded(100)
			rival, err := b.owner.Begin(t.Context())
			require.NoError(t, err)
			defer rival.Rollback(t.Context()) //nolint:errcheck // for when the test fails
			_, err = rival.Exec(t.Context(), lock, locked.Owner)
			require.NoError(t, err)

			// They all pay a shop whose account is locked first, so the blocked must let go of it too.
			var commands []command
			for i := range 20 {
				commands = append(commands, send(ann, shop, 1, strconv.Itoa(i)), send(locked, shop, 2, strconv.Itoa(i)))
			}
			answers := b.startTogether(commands...)
			for pair := range slices.Chunk(answers, 2) {
				require.NoError(t, <-pair[0])
			}
			require.NoError(t, b.do(send(ann, shop, 1, "later")))
			assert.Equal(t, []money.Amount{100, 79, 21}, b.balances(locked, ann, shop))

			require.NoError(t, rival.Commit(t.Context()))
			for pair := range slices.Chunk(answers, 2) {
				require.NoError(t, <-pair[1])
			}
			assert.Equal(t, []money.Amount{60, 79, 61}, b.balances(locked, ann, shop))
		})
	}
}

func TestRetriesEndWhenARowIsNeverFreed(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)
	rival, err := b.owner.Begin(t.Context())
	require.NoError(t, err)
	defer rival.Rollback(t.Context()) //nolint:errcheck // for when the test fails
	_, err = rival.Exec(t.Context(), `SELECT FROM accounts WHERE id = $1 FOR NO KEY UPDATE`, ben.ID)
	require.NoError(t, err)

	require.ErrorIs(t, b.do(send(ann, ben, 10, "key")), problem.ErrUnavailable)
	log, err := os.ReadFile(b.log)
	require.NoError(t, err)
	assert.Regexp(t, `hottest_accounts=.*`+ben.ID.String(), string(log))
	assert.NotContains(t, string(log), ben.Number)

	require.NoError(t, rival.Commit(t.Context()))
	again := send(ann, ben, 10, "key")
	require.NoError(t, b.do(again))
	assert.False(t, again.Replayed)
	assert.Equal(t, []money.Amount{90, 10}, b.balances(ann, ben))
}

func TestOverflowIsRefusedAtOnce(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)
	resume := b.stall()
	var answers []<-chan error
	fillTo := func(waiting int) {
		for len(answers) < waiting {
			answers = append(answers, b.start(custom{}))
		}
		require.Eventually(t, func() bool { return b.Waiting() == waiting }, patience, time.Millisecond)
	}
	fillTo(groupcommit.Crowd - 2) // and one is stalled
	assert.False(t, b.Crowded())
	fillTo(groupcommit.Crowd - 1)
	assert.True(t, b.Crowded())
	fillTo(groupcommit.MaxWaiting) // other commands still get in

	require.ErrorIs(t, b.do(send(ann, ben, 10, "key")), problem.ErrOverloaded) // while nothing moves

	resume()
	for _, answer := range answers {
		require.NoError(t, <-answer)
	}
	assert.False(t, b.Crowded())
	assert.Equal(t, []money.Amount{100, 0}, b.balances(ann, ben))
}

func TestACallerWhoGivesUpIsToldWhetherItMayHaveHappened(t *testing.T) {
	t.Parallel()
	b := setup(t)
	ann, ben := b.funded(100), b.funded(0)

	// While running: the commit goes on without the caller.
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	told := make(chan struct{})
	err := do(ctx, b, spoilt(send(ann, ben, 10, "running"), func(*book.Book) error { giveUp(); <-told; return nil }))
	close(told)
	require.ErrorIs(t, err, problem.ErrOutcomeUnknown)

	// While waiting: it never starts.
	resume := b.stall()
	require.ErrorIs(t, do(ctx, b, send(ann, ben, 1, "waiting")), problem.ErrUnavailable)
	resume()

	require.NoError(t, b.do(custom{}))
	assert.Equal(t, []money.Amount{90, 10}, b.balances(ann, ben))
}

func TestTwoInstancesGiveAKeyOneEffect(t *testing.T) {
	t.Parallel()
	one := setup(t)
	other := one.instance(t, one.database.WriterURL, groupcommit.Connections)
	ann, ben := one.funded(1000), one.funded(1000)

	var answers []<-chan error
	for i := range 50 {
		for _, instance := range []bank{one, other} {
			answers = append(answers, instance.start(send(ann, ben, 3, strconv.Itoa(i))), instance.start(send(ben, ann, 1, strconv.Itoa(i))))
		}
	}
	for _, answer := range answers {
		require.NoError(t, <-answer)
	}
	assert.Equal(t, []money.Amount{900, 1100}, one.balances(ann, ben))
}
