package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/token"
)

const (
	newTokenEvery = 3                // requests
	tokenLasts    = 15 * time.Minute // as one from a sign-in does
	maxNewTokens  = 5_000_000        // about 2 GB
)

// newTokens gives one request in three a token that no service has seen, and that is used only once.
//
// Each is what a sign-in returns: a new session of a customer's device, signed by token.Sign with the
// bank's key. The sign-in itself is left out. It tells the read service nothing, and nothing that it
// stores is read when a token is checked.
type newTokens struct {
	rig      rig
	supply   []newToken
	requests atomic.Int64
}

type newToken struct {
	holder *customer
	text   string
}

// signNewTokens returns enough for some number of requests. Call it before the measurement starts.
func (r rig) signNewTokens(ctx context.Context, requests float64) (*newTokens, error) {
	count := int(requests)/newTokenEvery + maxConnections
	if count > maxNewTokens {
		return nil, fmt.Errorf("one measurement would need %d new tokens, and %d is the most: shorten --duration", count, maxNewTokens)
	}
	keys, err := keyfile.Open(token.KeyName, filepath.Join(r.bank.Dir, "keys", "token-signing.pem"), keyfile.PrivatePEM)
	if err != nil {
		return nil, err
	}
	verifier, supply := token.NewVerifier(keys), make([]newToken, count)
	var signers errgroup.Group
	for first := range runtime.NumCPU() {
		signers.Go(func() error {
			for i := first; i < count && ctx.Err() == nil; i += runtime.NumCPU() {
				holder, now := &r.customers[rand.IntN(len(r.customers))], time.Now() //nolint:gosec // not a secret
				session, err := verifier.Verify(holder.Token, now)
				if err != nil {
					return err
				}
				session.ID, session.ExpiresAt = id.New[id.Session](), now.Add(tokenLasts).Truncate(time.Second)
				supply[i].holder = holder
				if supply[i].text, err = token.Sign(keys.Ring().Active().Private, session); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	defer runtime.GC() // or the measurement would pay for it
	return &newTokens{rig: r, supply: supply}, signers.Wait()
}

// next returns a customer with a new token, if it is a request's turn for one.
func (n *newTokens) next() (c customer, isTurn bool) {
	request := int(n.requests.Add(1) - 1)
	if request%newTokenEvery != 0 {
		return c, false
	}
	fresh := n.supply[request/newTokenEvery%len(n.supply)] // check reports it if they came round again
	c = *fresh.holder
	c.Token = fresh.text
	return c, true
}

// check fails if more requests were sent than there were tokens for. Call it after the measurement.
func (n *newTokens) check() error {
	if sent := int(n.requests.Load()); sent > newTokenEvery*len(n.supply) {
		return fmt.Errorf("%d requests were sent, and there were only %d new tokens for them", sent, len(n.supply))
	}
	return nil
}

// balances is the rig's load of that name, with new tokens.
func (n *newTokens) balances() load {
	l := n.rig.balances()
	usual := l.write
	l.write = func(into []byte) []byte {
		if c, isTurn := n.next(); isTurn {
			return appendRead(into, &c)
		}
		return usual(into)
	}
	return l
}

// paying gives new tokens to the senders of a pairing in which the first customer pays.
func (n *newTokens) paying(choose pairing) pairing {
	return func(one, another *customer) (from, to *customer) {
		c, isTurn := n.next()
		if !isTurn {
			return choose(one, another)
		}
		if c.AccountID == another.AccountID {
			another = one
		}
		return choose(new(c), another)
	}
}
