package limit

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// Figures are limits to set, as a tier or a request writes them: in won, and in other currencies.
type Figures struct {
	Change     `yaml:",inline"`
	Currencies ByCurrency `json:"currencies,omitzero" yaml:"currencies"`
}

// ByCurrency has a change for each of some currencies other than won.
type ByCurrency map[money.Currency]Change

// IsEmpty reports whether f sets nothing.
func (f Figures) IsEmpty() bool { return f.Change == Change{} && len(f.Currencies) == 0 }

// Check notes any figure that cannot be set, under its name after a prefix.
func (f Figures) Check(checks *problem.Checks, prefix string) {
	f.Change.Check(checks, prefix)
	for _, currency := range slices.Sorted(maps.Keys(f.Currencies)) {
		if _, err := money.ParseCurrency(string(currency)); err != nil {
			checks.Field(prefix+"currencies", fmt.Errorf("has a name that %w", err))
			continue
		}
		place := prefix + "currencies." + string(currency)
		if currency == money.KRW {
			checks.Field(place, errors.New("must be left out: the limits beside currencies are those in won"))
		}
		checks.Require(place+".per_transfer, daily or per_recipient", f.Currencies[currency] != Change{})
		f.Currencies[currency].Check(checks, place+".")
	}
}

// CheckTier is Check for a tier, whose other currencies have nothing to fall back on.
func (f Figures) CheckTier(checks *problem.Checks) {
	for _, currency := range slices.Sorted(maps.Keys(f.Currencies)) {
		checks.Require("currencies."+string(currency)+".per_transfer", f.Currencies[currency].PerTransfer != nil)
		checks.Require("currencies."+string(currency)+".daily", f.Currencies[currency].Daily != nil)
	}
	f.Check(checks, "")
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
		return fmt.Errorf("an amount in %s must be a whole number of minor units, such as 700_00 for 700.00, and is %v", currency, figure)
	}
	return nil
}
