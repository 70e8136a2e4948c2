package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

const (
	plenty = 100_000_000

	poorFunds                    = 5_000
	tightPerTransfer, tightDaily = 3_000, 15_000
)

// customer is someone with one account, one device and one session.
type customer struct {
	sandboxclient.Customer
	keysUsed atomic.Int64

	secondPhone client.Device // of a few, who use it only to revoke the first
}

// clients are the bank's customers, as their apps behave.
type clients struct {
	bank      *stage
	history   history
	warehouse warehouse
	backEnd   *opsclient.ClientWithResponses    // with the customers scope
	ledger    *ledgerclient.ClientWithResponses // with all of the ledger's

	sendersWait atomic.Bool // for an answer, instead of trying the other instance

	merchant *customer   // the hot account
	rich     []*customer // never short of funds or limits
	poor     []*customer // pay each other, and run dry
	tight    []*customer // reach their limits
	savers   []saver
	// The quiet are seldom paid. A busy account hides a lost event, since its next one repairs it.
	quiet    []*customer
	doomed   []*customer // lose their session or their device
	everyone []*customer // but the doomed, and with a saver's pot in place of their first account
}

func signUp(ctx context.Context, bank *stage) (c *clients, err error) {
	c = &clients{bank: bank}
	c.history.Customers, c.history.Revocations = map[string]promise.Terms{}, map[string]promise.Call{}
	add := func(count int, terms promise.Terms) (added []*customer) {
		made, addErr := bank.AddCustomers(ctx, sandboxclient.NewCustomers{
			Count: &count, Balance: terms.Funds, PerTransferLimit: &terms.PerTransfer, DailyLimit: &terms.Daily, TokenTTLSeconds: new(60 * 60),
		})
		err = errors.Join(err, addErr)
		for _, one := range made {
			added, c.history.Customers[one.AccountID] = append(added, &customer{Customer: one}), terms
		}
		return added
	}
	ample := promise.Terms{Funds: 10 * plenty, PerTransfer: plenty, Daily: 10 * plenty}
	c.merchant, c.rich, c.doomed, c.quiet = add(1, ample)[0], add(8, ample), add(8, ample), add(24, ample)
	c.poor = add(4, promise.Terms{Funds: poorFunds, PerTransfer: plenty, Daily: 10 * plenty})
	c.tight = add(16, promise.Terms{Funds: plenty, PerTransfer: tightPerTransfer, Daily: tightDaily})
	c.everyone = slices.Concat([]*customer{c.merchant}, c.rich, c.quiet, c.poor, c.tight)
	for _, owner := range add(2, promise.Terms{Funds: poorFunds, PerTransfer: 1, Daily: 1}) {
		s, potErr := c.openPot(ctx, owner)
		c.savers, c.everyone, err = append(c.savers, s), append(c.everyone, s.pot), errors.Join(err, potErr)
	}
	for number, doomed := range c.doomed {
		if err == nil && revokesOwnDevice(number) {
			err = c.addSecondPhone(ctx, doomed)
		}
	}
	if err == nil {
		identity, identityErr := registerBackEnd(ctx, bank, "identity-check", "customers")
		market, marketErr := registerBackEnd(ctx, bank, "marketplace", "ledger:read", "ledger:post", "ledger:debit_customers")
		c.backEnd, c.ledger, err = identity.Ops(), market.Ledger(), errors.Join(identityErr, marketErr)
	}
	if err == nil {
		c.history.AccessAtStart, err = readAccess(ctx, bank.ledger)
	}
	return c, err
}

// history is what has been seen so far. Nothing in it changes once it is there.
type history struct {
	mu sync.Mutex
	promise.History
}

func (h *history) note(write func(*promise.History)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	write(&h.History)
}

func (h *history) copy() promise.History {
	h.mu.Lock()
	defer h.mu.Unlock()
	copied := h.History
	copied.Revocations = maps.Clone(h.Revocations)
	return copied
}
