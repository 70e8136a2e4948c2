package limit

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// Tier is a set of limits as the policy file writes it: in won, and in other currencies.
type Tier struct {
	Change     `yaml:",inline"`
	Currencies ByCurrency `yaml:"currencies"`
}

// ByCurrency has a tier's limits in currencies other than won.
type ByCurrency map[money.Currency]Change

// Check notes any figure that is wrong, or is missing: other currencies have no Default to fall back on.
func (t Tier) Check(checks *problem.Checks) {
	t.Change.Check(checks, "")
	for _, currency := range slices.Sorted(maps.Keys(t.Currencies)) {
		place, figures := "currencies."+string(currency), t.Currencies[currency]
		_, err := money.ParseCurrency(string(currency))
		checks.Field(place, err)
		if currency == money.KRW {
			checks.Field(place, errors.New("must be left out: the limits beside currencies are those in won"))
		}
		checks.Require(place+".per_transfer", figures.PerTransfer != nil)
		checks.Require(place+".daily", figures.Daily != nil)
		figures.Check(checks, place+".")
	}
}

// UnmarshalYAML has the form that keeps the decoder's own settings.
func (b *ByCurrency) UnmarshalYAML(decode func(any) error) error {
	var written map[money.Currency]map[string]any
	if err := decode(&written); err != nil {
		return err
	}
	for currency, figures := range written {
		for _, figure := range figures {
			if err := CheckFigure(currency, figure); err != nil {
				return err
			}
		}
	}
	return decode((*map[money.Currency]Change)(b))
}

// CheckFigure accepts an amount as YAML gives it. The decoder would take 700.00 for 700 cents.
func CheckFigure(currency money.Currency, figure any) error {
	if whole, isWhole := figure.(int); !isWhole || whole < 0 {
		return fmt.Errorf("an amount in %s must be a whole number of minor units with no point or quotes, such as 700_00 for 700.00, and is %#v", currency, figure)
	}
	return nil
}
