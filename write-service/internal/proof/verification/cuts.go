package verification

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

func cutName(period int) string { return fmt.Sprint("cut ", period) }

// genuineCut returns a period's cut, or the zero Cut and what is wrong.
func (v Verifier) genuineCut(ctx context.Context, period int) (c seal.Cut, fault string, err error) {
	c, err = seal.FindCut(ctx, v.Pool, v.Keys.Ring(), period)
	if forged, is := errors.AsType[seal.ForgedCutError](err); is {
		return c, "it " + forged.Why.Error(), nil
	}
	if errors.Is(err, seal.ErrNoCut) {
		return c, "the database lacks it", nil
	}
	return c, "", err
}

// checkCuts checks that each period up to the newest cut's has one, which is part of the chain.
func (v Verifier) checkCuts(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	stored, err := queries.On(v.Pool).ListCuts(ctx)
	last := 0
	for _, each := range stored {
		if each.Period > last+1 {
			r.find(Seals, span("cut", "cuts", int64(last+1), int64(each.Period-1)), "the database lacks it, and has a later one")
		}
		if err := v.checkCut(ctx, each, r); err != nil {
			return false, err
		}
		last = each.Period
	}
	if err == nil && last < v.period {
		r.find(Seals, cutName(v.period), "the database lacks it, and the periods before it are detached")
	}
	return false, err
}

func (v Verifier) checkCut(ctx context.Context, stored queries.ListCutsRow, r *Report) error {
	name := cutName(stored.Period)
	c, fault, err := v.genuineCut(ctx, stored.Period)
	if fault != "" {
		r.find(Seals, name, "%s", fault)
	}
	if c.Period == 0 {
		return err
	}
	number, signed, err := seal.After(ctx, v.Pool, c.After.Number-1)
	if err != nil {
		return err
	}
	if before, _ := seal.Open(v.Keys.Ring(), signed, number); before.Link() != c.After || stored.Checkpoint != number || stored.FirstCommit != c.After.To {
		r.find(Seals, name, "its period does not start where checkpoint %d ends, or that is not the one which it follows", c.After.Number)
	}
	onRecord, err := c.OnRecord(ctx, v.Pool)
	if err == nil && !onRecord {
		r.find(Seals, name, "it is not the one in its audit record")
	}
	if err != nil || c.Period != v.period {
		return err
	}
	unchecked, err := queries.On(v.Pool).HasMoneyBefore(ctx, c.Period)
	if unchecked {
		r.find(Seals, name, "the periods before it are said to be detached, and the database has entries or transactions in them")
	}
	return err
}

// placeInCuts is a cut, and as many of its balances as have been read.
type placeInCuts struct {
	Period int
	Next   id.Account
	Found  seal.Openings
}

// checkOpenings checks each cut's balances against its seal. They were checked against the entries before it was signed.
func (v Verifier) checkOpenings(ctx context.Context, at *placeInCuts, r *Report) (more bool, err error) {
	if at.Found.Accounts == 0 {
		stored, err := queries.On(v.Pool).ListCuts(ctx)
		next := slices.IndexFunc(stored, func(c queries.ListCutsRow) bool { return c.Period > at.Period })
		if next < 0 {
			return false, err
		}
		at.Period = stored[next].Period
	}
	page, next, err := seal.ReadOpenings(ctx, v.Pool, at.Period, at.Next)
	if err == nil && len(page) > 0 {
		err = v.checkRanges(ctx, at.Period, page, r)
	}
	if err != nil {
		return false, err
	}
	at.Found.Add(page)
	if at.Next = next; !next.IsZero() {
		return true, nil
	}
	c, _, err := v.genuineCut(ctx, at.Period) // checkCuts has reported any fault
	if difference := c.Check(at.Found); c.Period > 0 && difference != nil {
		r.find(Seals, cutName(at.Period), "%v", difference)
	}
	at.Found = seal.Openings{}
	return err == nil, err
}

// checkRanges checks the directory by which an account's entries are found in their periods, which is not sealed.
func (v Verifier) checkRanges(ctx context.Context, period int, page []seal.Opening, r *Report) error {
	wrong, err := queries.On(v.Pool).ListAccountsWithWrongRange(ctx, queries.ListAccountsWithWrongRangeParams{
		Period: period, First: page[0].AccountID, Last: page[len(page)-1].AccountID,
	})
	for _, account := range wrong {
		r.find(Balances, account, "its opening balance in period %d is not the one that its later entries are listed as following", period)
	}
	return err
}
