package groupcommit_test

import (
	"crypto/rand"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

// dated is a command that is decided at another time.
type dated struct {
	command
	at time.Time
}

func (d dated) Decide(b *book.Book) (any, error) {
	b.Now = d.at
	return d.command.Decide(b)
}

func TestUsageBelongsToItsDayInSeoul(t *testing.T) {
	t.Parallel()
	b := setup(t)
	from, to := b.funded(1000), b.funded(0)
	b.must(keep(&onboarding.SetLimits{Act: b.act(), ID: from.Owner, Limits: limit.Change{Daily: new(money.Amount(100)), PerRecipient: new(money.Amount(100))}}))
	var now time.Time
	at := func(instant string) { require.NoError(t, now.UnmarshalText([]byte(instant))) }
	reason := func(amount money.Amount) transfer.Reason {
		pay := send(from, to, amount, rand.Text())
		b.must(dated{pay, now})
		return pay.Transfer.Reason()
	}

	at("2099-01-01T14:59:59Z")
	delayed := send(from, to, 100, "delayed")
	delayed.Request.Hold, delayed.Request.ExecuteAt = transfer.Delayed, time.Date(2099, 2, 1, 0, 0, 0, 0, time.UTC)
	b.must(dated{delayed, now})
	assert.EqualValues(t, "limit_exceeded", reason(1))

	at("2099-01-01T15:00:00Z")
	assert.Empty(t, reason(100), "it is midnight in Seoul")

	at("2099-01-02T00:00:00Z")
	assert.EqualValues(t, "limit_exceeded", reason(1), "it is midnight only in UTC")
	b.must(dated{keep(&payment.Cancel{Caller: from.caller, About: delayed.Transfer}), now})
	assert.EqualValues(t, "limit_exceeded", reason(1), "yesterday's usage is not given back to today")
}

func underDefaultPolicy(b bank, pay *sending) *sending {
	var err error
	pay.Policy, err = policyfile.Load("")
	require.NoError(b.t, err)
	pay.Address, pay.Signature = netip.MustParseAddr("192.0.2.1"), "valid"
	return pay
}

func TestInstancesLoseNoCountOfAnAddress(t *testing.T) {
	t.Parallel()
	b := setup(t)
	instances := []bank{b, b.instance(t, b.database.WriterURL, groupcommit.Connections)}
	const each = 20
	pairs := [][2]holder{{b.funded(each), b.funded(0)}, {b.funded(each), b.funded(0)}}
	now := time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC) // so that nothing drains

	var senders sync.WaitGroup
	for i, instance := range instances {
		pay := underDefaultPolicy(b, send(pairs[i][0], pairs[i][1], 1, ""))
		senders.Go(func() {
			for range each {
				pay.Key = rand.Text()
				assert.NoError(t, instance.do(dated{pay, now}))
			}
		})
	}
	senders.Wait()

	// Each of 600 transfers a minute fills the bucket for 100 ms.
	assert.Equal(t, []time.Duration{2 * each * 100 * time.Millisecond}, column[time.Duration](b, `SELECT drains_at - '2099-01-01T00:00:00Z' FROM address_velocity`))
}
