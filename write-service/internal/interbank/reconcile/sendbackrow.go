package reconcile

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
)

// clockSkew is how far a network's clock may be behind the bank's, with its rounding to seconds.
const clockSkew = 2 * time.Second

// resolveSendBacks gives a send-back's own reference to its debit, which a network may book under the original payment's.
func (r referenceResolver) resolveSendBacks(ctx context.Context, rows []statement.Line, references []string) error {
	mayBeOne := func(i int) bool {
		return rows[i].Amount < 0 && rows[i].Status != statement.Reversal && !strings.HasPrefix(references[i], transfer.ReferencePrefix)
	}
	var originals []string
	for i := range rows {
		if mayBeOne(i) {
			originals = append(originals, references[i])
		}
	}
	if len(originals) == 0 {
		return nil
	}
	named, err := matching.Credits(ctx, r.db, r.route, originals)
	if err != nil {
		return err
	}
	byOriginal := map[string][]transfer.Transfer{}
	for _, t := range named {
		if t.NetworkState.Original != nil {
			byOriginal[t.Key.Text] = append(byOriginal[t.Key.Text], t)
		}
	}
	for i, row := range rows {
		if t, found := sendBackBehind(row, byOriginal[references[i]]); found && mayBeOne(i) {
			references[i] = t.Reference().String()
		}
	}
	return nil
}

// sendBackBehind returns the one of a payment's send-backs, given oldest first, that a debit is for.
// A debit that could be for several is not taken as proof of any.
func sendBackBehind(debit statement.Line, sendBacks []transfer.Transfer) (_ transfer.Transfer, found bool) {
	possible := slices.DeleteFunc(slices.Clone(sendBacks), func(t transfer.Transfer) bool {
		bookedBefore := debit.Day.Before(calendar.DayOf(t.CreatedAt)) || !debit.At.IsZero() && debit.At.Before(t.CreatedAt.Add(-clockSkew))
		return bookedBefore || t.Amount != -debit.Amount || t.Attempt(1).Result == transfer.NeverSent
	})
	if likely := slices.DeleteFunc(slices.Clone(possible), func(t transfer.Transfer) bool { return t.Attempt(1).Result.MovedNoMoney() }); len(likely) > 0 {
		possible = likely
	}
	if len(possible) == 0 {
		return transfer.Transfer{}, false
	}
	latest := possible[len(possible)-1]
	return latest, len(possible) == 1 || !debit.At.IsZero() && latest.Attempt(1).Result != transfer.Undecided
}
