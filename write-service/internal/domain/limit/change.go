package limit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// Change names the limits to set. Nil leaves one as it is.
type Change struct {
	PerTransfer  *money.Amount `json:"per_transfer,omitzero"  yaml:"per_transfer"`
	Daily        *money.Amount `json:"daily,omitzero"         yaml:"daily"`
	PerRecipient *money.Amount `json:"per_recipient,omitzero" yaml:"per_recipient"`
}

// Check notes any limit that is out of range, under its name after a prefix.
func (c Change) Check(checks *problem.Checks, prefix string) {
	check := func(field string, limit *money.Amount) {
		if limit != nil && *limit != 0 && !limit.Movable() {
			checks.Field(prefix+field, fmt.Errorf("must be an integer from 0 to %d", money.MaxAmount))
		}
	}
	check("per_transfer", c.PerTransfer)
	check("daily", c.Daily)
	check("per_recipient", c.PerRecipient)
}

// With returns l after a change.
func (l Limits) With(c Change) Limits {
	l.PerTransfer = *cmp.Or(c.PerTransfer, &l.PerTransfer)
	l.Daily = *cmp.Or(c.Daily, &l.Daily)
	l.PerRecipient = *cmp.Or(c.PerRecipient, &l.PerRecipient)
	return l
}

// Within reports whether none of l is above the same limit in other.
func (l Limits) Within(other Limits) bool {
	return l.PerTransfer <= other.PerTransfer && l.Daily <= other.Daily && l.PerRecipient <= other.PerRecipient
}

// Tiers are the sets of limits that a bank offers, each as it differs from Default.
type Tiers map[string]Tier

// Limits returns those of a tier, in won.
func (t Tiers) Limits(tier string) (Limits, error) {
	defined, offered := t[tier]
	if !offered {
		return Limits{}, fmt.Errorf("must be one of %s", strings.Join(slices.Sorted(maps.Keys(t)), ", "))
	}
	limits := Default.With(defined.Change)
	limits.Tier = tier
	return limits, nil
}

// Standing is a customer's limits and usage, as the APIs show them.
type Standing struct {
	Tier         string        `json:"tier"`
	PerTransfer  money.Amount  `json:"per_transfer"`
	Daily        money.Amount  `json:"daily"`
	PerRecipient *money.Amount `json:"per_recipient,omitzero"`
	UsedToday    money.Amount  `json:"used_today"`
}

// Standing returns l beside the usage that counts at an instant.
func (l Limits) Standing(used Usage, now time.Time) Standing {
	standing := Standing{Tier: l.Tier, PerTransfer: l.PerTransfer, Daily: l.Daily, UsedToday: used.At(now).Amount}
	if l.PerRecipient != None {
		standing.PerRecipient = &l.PerRecipient
	}
	return standing
}

// Standing returns the limits and the usage in a currency.
func (a Allowance) Standing(currency money.Currency, tiers Tiers, now time.Time) Standing {
	limits, used := a.In(currency, tiers)
	return limits.Standing(used, now)
}

// over returns c, with the limits of an earlier change where it names none.
func (c Change) over(earlier Change) Change {
	return Change{cmp.Or(c.PerTransfer, earlier.PerTransfer), cmp.Or(c.Daily, earlier.Daily), cmp.Or(c.PerRecipient, earlier.PerRecipient)}
}

// without returns c, less the limits that a later change names.
func (c Change) without(later Change) Change {
	unless := func(limit, replacement *money.Amount) *money.Amount {
		if replacement != nil {
			return nil
		}
		return limit
	}
	return Change{unless(c.PerTransfer, later.PerTransfer), unless(c.Daily, later.Daily), unless(c.PerRecipient, later.PerRecipient)}
}
