package overview

import (
	"cmp"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// differences adds up groups of breaks by status and currency. The open ones come first.
func differences(groups []queries.SumUnclearedBreaksRow) (all []opsmodel.Differences) {
	for _, group := range groups {
		at, found := slices.BinarySearchFunc(all, group, func(d opsmodel.Differences, g queries.SumUnclearedBreaksRow) int {
			return cmp.Or(cmp.Compare(g.Status, d.Status), cmp.Compare(d.Currency, g.Currency))
		})
		if !found {
			all = slices.Insert(all, at, opsmodel.Differences{Status: group.Status, Currency: group.Currency, OldestAt: group.OldestAt})
		}
		sum := &all[at]
		sum.Count, sum.Amount = sum.Count+group.Count, money.Amount(min(float64(sum.Amount)+group.Total, float64(money.MaxAmount)))
		if group.OldestAt.Before(sum.OldestAt) {
			sum.OldestAt = group.OldestAt
		}
	}
	return all
}
