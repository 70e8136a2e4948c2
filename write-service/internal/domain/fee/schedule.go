// Package fee says what a transfer costs its sender.
package fee

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// ErrExceedsMax declines a transfer whose fee is more than its sender agreed to.
var ErrExceedsMax = problem.New(problem.Declined, "fee_exceeds_max",
	"The fee is more than max_fee, which is 0 if it is left out. Get a quote, show it to the customer, and send that fee as max_fee.")

// Schedule is the bank's fees. The first line that fits a transfer prices it, and one that fits none is free.
type Schedule []Line

// Line is the fee of the transfers that meet all of its conditions. A condition that is left out is met by any.
type Line struct {
	Rail       transfer.Rail  `yaml:"rail"`
	Tier       string         `yaml:"tier"`     // of the limits of the account's owner
	Currency   money.Currency `yaml:"currency"` // won, if it is left out
	AmountFrom Figure         `yaml:"amount_from"`
	AmountTo   *Figure        `yaml:"amount_to"` // which is included

	Fee *Figure `yaml:"fee"`
	// FreeEachMonth waives the fee until the customer has had so many free transfers in the month, under any line.
	FreeEachMonth int `yaml:"free_each_month"`
}

// Figure is an amount in minor units, as the policy file writes it.
type Figure money.Amount

// UnmarshalYAML refuses a number with a point, since the decoder would take 2.00 for two cents.
func (f *Figure) UnmarshalYAML(decode func(any) error) error {
	var written any
	if err := decode(&written); err != nil {
		return err
	}
	whole, isWhole := written.(int)
	if !isWhole || whole < 0 || money.Amount(whole) > money.MaxAmount {
		return fmt.Errorf("an amount among the fees must be a whole number of minor units with no point or quotes, such as 2_00 for 2.00, and is %#v", written)
	}
	*f = Figure(whole)
	return nil
}

func (l Line) currency() money.Currency { return cmp.Or(l.Currency, money.KRW) }

func (l Line) highest() Figure {
	if l.AmountTo == nil {
		return Figure(money.MaxAmount)
	}
	return *l.AmountTo
}

// covers reports whether l fits every transfer that another line does.
func (l Line) covers(other Line) bool {
	return (l.Rail == "" || l.Rail == other.Rail) && (l.Tier == "" || l.Tier == other.Tier) && l.currency() == other.currency() &&
		l.AmountFrom <= max(other.AmountFrom, 1) && other.highest() <= l.highest()
}

// Quote is what one transfer costs.
type Quote struct {
	Fee      money.Amount
	Waived   bool         // it is one of the month's free transfers
	FreeLeft int          // how many more like it are free this month
	UsualFee money.Amount // what was waived
}

// Quote prices a transfer for a customer in a tier, who has had some free transfers this month.
func (s Schedule) Quote(rail transfer.Rail, tier string, amount money.Amount, currency money.Currency, freeUsed int) Quote {
	exactly := Line{Rail: rail, Tier: tier, Currency: currency, AmountFrom: Figure(amount), AmountTo: new(Figure(amount))}
	switch i := slices.IndexFunc(s, func(l Line) bool { return l.covers(exactly) }); {
	case i < 0 || *s[i].Fee == 0:
		return Quote{}
	case freeUsed < s[i].FreeEachMonth:
		return Quote{Waived: true, FreeLeft: s[i].FreeEachMonth - freeUsed - 1, UsualFee: money.Amount(*s[i].Fee)}
	default:
		return Quote{Fee: money.Amount(*s[i].Fee)}
	}
}

// CheckLine returns what is wrong with one of the lines, given the tiers that the bank has.
func (s Schedule) CheckLine(i int, tiers []string) error {
	l := s[i]
	_, currencyFault := money.ParseCurrency(string(l.currency()))
	switch earlier := slices.IndexFunc(s[:i], func(e Line) bool { return e.covers(l) }); {
	case l.Rail != "" && l.Rail != transfer.Internal && l.Rail != transfer.Interbank:
		return errors.New("rail must be internal or interbank")
	case l.Tier != "" && !slices.Contains(tiers, l.Tier):
		return fmt.Errorf("tier %w", problem.OneOf(l.Tier, tiers))
	case currencyFault != nil:
		return fmt.Errorf("currency %w", currencyFault)
	case l.Fee == nil:
		return errors.New("it needs a fee; write `fee: 0` for none")
	case l.highest() < max(l.AmountFrom, 1):
		return errors.New("amount_to must be at least 1, and not below amount_from")
	case l.FreeEachMonth < 0 || l.FreeEachMonth > 0 && *l.Fee == 0:
		return errors.New("free_each_month cannot be negative, or go with a fee of 0")
	case earlier >= 0:
		return fmt.Errorf("it would never apply, since line %d comes first and fits all of its transfers", earlier+1)
	}
	return nil
}
