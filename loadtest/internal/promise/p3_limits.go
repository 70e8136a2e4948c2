package promise

import (
	"cmp"
	"slices"
	"time"
)

// nobodyOverspends is P3: at no moment is a customer overdrawn, or past a limit.
func nobodyOverspends(e Evidence, complain complain) {
	for _, s := range e.Ledger.States {
		if _, customer := e.Customers[s.Account]; customer && s.Available < 0 {
			complain("%s had %d available at version %d", s.Account, s.Available, s.Version)
		}
	}

	type day struct{ account, date string }
	usage, asked := map[day][]use{}, index(e.Payments, func(p Payment) Key { return p.Key })
	for _, t := range e.Ledger.Transfers {
		terms, customer := e.Customers[t.From]
		if !customer || t.SendsBack != "" || asked[t.Key].OwnMove || t.Status == failed && t.UsageDay == "" {
			continue // it counts against no limit, or was declined at once
		}
		if t.Amount > terms.PerTransfer {
			complain("%s is for %d, and the limit for one transfer is %d", t.ID, t.Amount, terms.PerTransfer)
		}
		on := day{t.From, t.UsageDay}
		usage[on] = append(usage[on], use{t.CreatedAt, t.Amount})
		if t.Status == failed {
			usage[on] = append(usage[on], use{t.ChangedAt, -t.Amount})
		}
	}
	for on, uses := range usage {
		if most, limit := peak(uses), e.Customers[on.account].Daily; most > limit {
			complain("%s had used %d of a daily limit of %d", on.account, most, limit)
		}
	}
}

// use is some of a daily limit being taken, or given back.
type use struct {
	at     time.Time
	amount int64
}

// peak counts what is given back first, since one commit's steps share a time.
func peak(uses []use) (most int64) {
	slices.SortFunc(uses, func(a, b use) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.amount, b.amount)) })
	var used int64
	for _, u := range uses {
		used += u.amount
		most = max(most, used)
	}
	return most
}
