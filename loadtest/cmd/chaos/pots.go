package main

import (
	"context"
	"fmt"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// saver is a customer with a pot, whose limits would let them send nothing to anyone else.
type saver struct{ main, pot *customer }

func (c *clients) openPot(ctx context.Context, owner *customer) (saver, error) {
	opened, err := c.writeAPI(owner, 0).OpenPotWithResponse(ctx, writeclient.NewPot{Name: "Savings", Currency: "KRW"})
	if err != nil {
		return saver{}, err
	}
	if opened.JSON201 == nil {
		return saver{}, fmt.Errorf("open a pot: %s", opened.Body)
	}
	pot := &customer{Customer: owner.Customer}
	pot.AccountID, pot.AccountNumber = opened.JSON201.AccountID, opened.JSON201.AccountNumber
	pot.keysUsed.Store(1 << 32) // the two accounts have one caller, and so must not share a key
	c.history.Customers[pot.AccountID] = promise.Terms{}
	return saver{owner, pot}, nil
}

// moveOwnMoney moves it both ways at once, and often more than is there.
func (a *actor) moveOwnMoney(ctx context.Context) {
	s := pick(a, a.savers)
	a.race(ctx, []order{s.main.pays(a.amount(poorFunds), s.pot), s.pot.pays(a.amount(poorFunds), s.main)})
}
