package main

import (
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"
)

// leastGrown is the target of speed on a large ledger, against one a tenth of its size.
const leastGrown = 0.75

//go:embed open_accounts.sql
var openAccountsSQL string

// numberOf returns the number of the nth account of open_accounts.sql.
func numberOf(n int) string { return strconv.Itoa(9_000_000_000_000 + n*2654435761%100_000_000_000) }

// toAnyOf pays the first accounts that open_accounts.sql has opened.
func toAnyOf(accounts int) pairing {
	return func(one, _ *customer) (from, to *customer) {
		return one, &customer{BankCode: one.BankCode, AccountNumber: numberOf(1 + rand.IntN(accounts))} //nolint:gosec // not a secret
	}
}

// growth measures transfers on a ledger, and again when it is ten times the size.
// The history is sent through the API. That takes long, so memory is watched meanwhile.
func (r rig) growth(ctx context.Context) ([]verdict, error) {
	few, err := r.openAccounts(ctx, 1, r.Accounts/10)
	if err != nil {
		return nil, err
	}
	small, err := r.measureAt(ctx, few, r.Stored*3/40) // short of a tenth, since measuring adds to it
	if err != nil {
		return nil, err
	}
	all, err := r.openAccounts(ctx, r.Accounts/10+1, r.Accounts)
	if err != nil {
		return nil, err
	}
	verdicts, err := r.memoryUnder(ctx, all)
	if err != nil {
		return nil, err
	}
	large, err := r.measureAt(ctx, all, max(r.Stored, 10*small.stored))
	if err != nil {
		return nil, err
	}
	fmt.Printf("\n%.0f a second with about %d transfers stored, and %.0f with about %d\n", small.perSecond, small.stored, large.perSecond, large.stored)
	return append(verdicts, atLeast("Transfers on a large ledger, against a tenth of it", large.timesTPCB/small.timesTPCB, leastGrown, "x")), r.reportRedis(ctx)
}

// openAccounts returns the load that pays every account up to the last.
func (r rig) openAccounts(ctx context.Context, first, last int) (load, error) {
	_, err := r.ledger.Exec(ctx, openAccountsSQL, first, last)
	if err == nil {
		_, err = r.ledger.Exec(ctx, `VACUUM ANALYZE customers, accounts`) // or it would happen during a measurement
	}
	return r.payments(toAnyOf(last)), err
}

// stage is the speed at one size. Two are compared through TPC-B, since the machine's own drifts.
type stage struct {
	stored               int // half way through the measurement
	perSecond, timesTPCB float64
}

// measureAt sends until a number of transfers are stored, and measures there.
func (r rig) measureAt(ctx context.Context, payments load, wanted int) (stage, error) {
	var stored int
	if err := r.ledger.QueryRow(ctx, `SELECT count(*) FROM transfers`).Scan(&stored); err != nil {
		return stage{}, err
	}
	for turn := r.Duration; stored < wanted; {
		sent, err := r.saturate(ctx, payments, turn)
		if err != nil {
			return stage{}, err
		}
		stored += sent.posted
		turn = min(time.Duration(float64(wanted-stored)/sent.perSecond+1)*time.Second, time.Minute)
		fmt.Printf("%d transfers are stored, the last at %.0f a second\n", stored, sent.perSecond)
	}
	k := newKind(r, fmt.Sprint(stored), payments)
	if err := r.alternate(ctx, k); err != nil {
		return stage{}, err
	}
	return stage{stored + int(k.posted/2), median(k.rates), median(k.ratios)}, nil
}
