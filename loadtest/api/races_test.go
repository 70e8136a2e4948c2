package api_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

type sent = *writeclient.CreateTransferReply

func TestOneKeyOverTwoInstancesDebitsOnce(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1_000_000), bank.NewCustomer(0)
	instances := []*drive.Customer{sender, sender.WritingTo(secondWriter(t, bank))}

	replies := drive.Race(t, 200, func(i int) (sent, error) {
		return instances[i%2].TrySend("one-key", sender.Request(shop.Destination(), 1000))
	})

	assert.Equal(t, map[string]int{"201": 200}, drive.Tally(replies))
	transfers, firsts := map[string]bool{}, 0
	for _, reply := range replies {
		transfers[drive.TransferIn(reply).TransferID] = true
		if !replayed(reply) {
			firsts++
		}
	}
	assert.Len(t, transfers, 1)
	assert.Equal(t, 1, firsts)
	assert.EqualValues(t, 999_000, sender.Account().LedgerBalance)
	assert.EqualValues(t, 1000, shop.Account().LedgerBalance)
	assert.EqualValues(t, 1000, sender.UsedToday())
}

func TestOneKeyWithTwoMeaningsHasOneWinner(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1_000_000), bank.NewCustomer(0)
	instances := []*drive.Customer{sender, sender.WritingTo(secondWriter(t, bank))}

	replies := drive.Race(t, 40, func(i int) (sent, error) {
		return instances[i%2].TrySend("one-key", sender.Request(shop.Destination(), int64(1000+i%2)))
	})

	assert.Equal(t, map[string]int{"201": 20, "409 idempotency_key_reused": 20}, drive.Tally(replies))
	assert.Contains(t, []int64{1000, 1001}, shop.Account().LedgerBalance)
}

func TestFiftyTransfersRaceForFiveThousandWon(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(5000), bank.NewCustomer(0)
	instances := []*drive.Customer{sender, sender.WritingTo(secondWriter(t, bank))}

	replies := drive.Race(t, 50, func(i int) (sent, error) {
		return instances[i%2].TrySend(rand.Text(), sender.Request(shop.Destination(), 1000))
	})

	assert.Equal(t, map[string]int{"201": 5, "422 insufficient_funds": 45}, drive.Tally(replies))
	assert.Zero(t, sender.Account().LedgerBalance)
	assert.EqualValues(t, 5000, shop.Account().LedgerBalance)
	bank.CheckBooks()
}

func TestOppositeTransfersDoNotDeadlock(t *testing.T) {
	bank := setup(t)
	// Each direction has an instance to itself, so their batches really do meet.
	pair := []*drive.Customer{bank.NewCustomer(1_000_000), bank.NewCustomer(1_000_000).WritingTo(secondWriter(t, bank))}
	const senders, each = 32, 15

	rounds := drive.Race(t, senders, func(i int) (replies []sent, err error) {
		from, to := pair[i%2], pair[1-i%2]
		for range each {
			reply, err := from.TrySend(rand.Text(), from.Request(to.Destination(), int64(100+i%2)))
			if err != nil {
				return nil, err
			}
			replies = append(replies, reply)
		}
		return replies, nil
	})

	for _, replies := range rounds {
		assert.Equal(t, map[string]int{"201": each}, drive.Tally(replies))
	}
	assert.EqualValues(t, 1_000_000+senders/2*each, pair[0].Account().LedgerBalance)
	assert.EqualValues(t, 1_000_000-senders/2*each, pair[1].Account().LedgerBalance)
	bank.CheckBooks()
}

func TestTwoAccountsRaceForOneDailyLimit(t *testing.T) {
	bank := setup(t)
	first := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 1_000_000, DailyLimit: new(int64(10_500))})[0]
	accounts := []*drive.Customer{first, first.WithNewAccount("KRW", 1_000_000).WritingTo(secondWriter(t, bank))}
	shops := []*drive.Customer{bank.NewCustomer(0), bank.NewCustomer(0)} // so that the two share no account to lock

	replies := drive.Race(t, 60, func(i int) (sent, error) {
		return accounts[i%2].TrySend(rand.Text(), accounts[i%2].Request(shops[i%2].Destination(), 1000))
	})

	assert.Equal(t, map[string]int{"201": 10, "422 limit_exceeded": 50}, drive.Tally(replies))
	assert.EqualValues(t, 10_000, first.UsedToday())
	assert.EqualValues(t, 10_000, shops[0].Account().LedgerBalance+shops[1].Account().LedgerBalance)
}
