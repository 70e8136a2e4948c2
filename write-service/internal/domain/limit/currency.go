package limit

import (
	"maps"
	"math/bits"
	"time"

	"github.com/wonjang/wonjang/shared/money"
)

// Foreign is what a customer's row holds for a currency other than won.
type Foreign struct {
	Set     Change `json:"set,omitzero"`     // by the bank, for this customer and this currency
	Lowered Change `json:"lowered,omitzero"` // by the customer; it never loosens what the bank has set since
	Usage   Usage  `json:"usage,omitzero"`

	// The limits that the latest transfer met. The database has no policy, and holds transfers to these.
	PerTransfer money.Amount `json:"per_transfer"`
	Daily       money.Amount `json:"daily"`
}

// Currencies has an entry only for a currency that was used, or was given limits of its own.
type Currencies map[money.Currency]Foreign

// With returns a copy of c with an entry changed.
func (c Currencies) With(currency money.Currency, entry Foreign) Currencies {
	changed := Currencies{}
	maps.Copy(changed, c)
	changed[currency] = entry
	return changed
}

// Allowance is all of one customer's limits and usage.
type Allowance struct {
	Won     Limits
	Used    Usage // of won
	Foreign Currencies
}

// SameLimits reports whether two allowances differ in nothing but what has been used.
func (a Allowance) SameLimits(other Allowance) bool {
	same := a.Won == other.Won
	for _, currencies := range []Currencies{a.Foreign, other.Foreign} {
		for currency := range currencies {
			one, another := a.Foreign[currency], other.Foreign[currency]
			same = same && one.Set == another.Set && one.Lowered == another.Lowered
		}
	}
	return same
}

// In returns the limits and the usage in a currency.
func (a Allowance) In(currency money.Currency, tiers Tiers) (Limits, Usage) {
	if currency == money.KRW {
		return a.Won, a.Used
	}
	entry := a.Foreign[currency]
	banks := tiers.following(a.Won, currency).With(entry.Set)
	own := banks.With(entry.Lowered)
	return Limits{banks.Tier, min(banks.PerTransfer, own.PerTransfer), min(banks.Daily, own.Daily), min(banks.PerRecipient, own.PerRecipient)}, entry.Usage
}

// following returns the tier's limits in a currency, each cut by as much as the customer's
// limit in won is below the tier's. So nobody who is held back in won is loose in dollars.
// Where the tier has no figures, nothing gets through.
func (t Tiers) following(won Limits, currency money.Currency) Limits {
	full := Limits{Tier: won.Tier, PerRecipient: None}.With(t[won.Tier].Currencies[currency])
	fullWon := Default.With(t[won.Tier].Change)
	limits := Limits{
		Tier: won.Tier, PerTransfer: cut(full.PerTransfer, won.PerTransfer, fullWon.PerTransfer),
		Daily: cut(full.Daily, won.Daily, fullWon.Daily), PerRecipient: full.PerRecipient,
	}
	switch {
	case won.PerRecipient == None:
	case full.PerRecipient != None && fullWon.PerRecipient != None:
		limits.PerRecipient = cut(full.PerRecipient, won.PerRecipient, fullWon.PerRecipient)
	default: // the same share of a day's limit
		limits.PerRecipient = min(full.PerRecipient, cut(full.Daily, won.PerRecipient, fullWon.Daily))
	}
	return limits
}

// cut returns a limit times part/whole, rounded down, and never raises it.
func cut(limit, part, whole money.Amount) money.Amount {
	if part >= whole {
		return limit
	}
	high, low := bits.Mul64(uint64(limit), uint64(part)) //nolint:gosec // no limit is negative
	share, _ := bits.Div64(high, low, uint64(whole))     //nolint:gosec // no limit is negative
	return money.Amount(share)                           //nolint:gosec // it is less than limit
}

// OnTier returns a with a tier's limits in place of all that were set.
func (a Allowance) OnTier(tier Limits) Allowance {
	a.Won = tier
	for currency, entry := range a.Foreign {
		entry.Set, entry.Lowered = Change{}, Change{}
		a.Foreign = a.Foreign.With(currency, entry)
	}
	return a
}

// With returns a after a change in one currency. Lowering a limit in won lowers it in proportion
// wherever it was set for another currency, so that a daily limit of zero stops everything.
func (a Allowance) With(currency money.Currency, change Change) Allowance {
	if currency != money.KRW {
		entry := a.Foreign[currency]
		entry.Set, entry.Lowered = change.over(entry.Set), entry.Lowered.without(change)
		a.Foreign = a.Foreign.With(currency, entry)
		return a
	}
	before := a.Won
	a.Won = before.With(change)
	for currency, entry := range a.Foreign {
		entry.Set, entry.Lowered = entry.Set.cutAs(before, a.Won), entry.Lowered.cutAs(before, a.Won)
		a.Foreign = a.Foreign.With(currency, entry)
	}
	return a
}

// Lowered is With for a change that the customer makes.
func (a Allowance) Lowered(currency money.Currency, change Change) Allowance {
	if currency == money.KRW {
		return a.With(currency, change)
	}
	entry := a.Foreign[currency]
	entry.Lowered = change.over(entry.Lowered)
	a.Foreign = a.Foreign.With(currency, entry)
	return a
}

// cutAs returns c with each limit cut by as much as the same limit in won has fallen.
func (c Change) cutAs(before, after Limits) Change {
	return Change{
		cutIfSet(c.PerTransfer, after.PerTransfer, before.PerTransfer), cutIfSet(c.Daily, after.Daily, before.Daily),
		cutIfSet(c.PerRecipient, after.PerRecipient, min(before.PerRecipient, before.Daily)),
	}
}

func cutIfSet(limit *money.Amount, part, whole money.Amount) *money.Amount {
	if limit == nil {
		return nil
	}
	return new(cut(*limit, part, whole))
}

// Take returns a after sending an amount, or ErrExceeded.
func (a Allowance) Take(amount money.Amount, currency money.Currency, tiers Tiers, now time.Time) (Allowance, error) {
	limits, used := a.In(currency, tiers)
	used, err := limits.Take(used, amount, now)
	switch {
	case err != nil:
	case currency == money.KRW:
		a.Used = used
	default:
		entry := a.Foreign[currency]
		entry.Usage, entry.PerTransfer, entry.Daily = used, limits.PerTransfer, limits.Daily
		a.Foreign = a.Foreign.With(currency, entry)
	}
	return a, err
}

// GiveBack returns a without an amount that was counted in a currency on a day.
func (a Allowance) GiveBack(amount money.Amount, currency money.Currency, day time.Time) Allowance {
	if entry, foreign := a.Foreign[currency]; foreign {
		entry.Usage = entry.Usage.GiveBack(amount, day)
		a.Foreign = a.Foreign.With(currency, entry)
	} else if currency == money.KRW {
		a.Used = a.Used.GiveBack(amount, day)
	}
	return a
}
