package risk

import (
	"errors"
	"fmt"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// Threshold is an amount in each currency, since the bank has no exchange rates.
// The policy file writes it as {KRW: 1_000_000, USD: 700_00}, or as a plain number.
type Threshold struct {
	plain      money.Amount // in its rule's currency, or else in won
	byCurrency map[money.Currency]money.Amount
}

func (t Threshold) isSet() bool { return t.plain != 0 || t.byCurrency != nil }

// in returns the threshold in a currency, or zero if that has none. A plain number
// that no amount can reach says "never", and so means the same in every currency.
func (t Threshold) in(currency, ofRule money.Currency) money.Amount {
	if t.byCurrency == nil && (currency == money.KRW || currency == ofRule || t.plain > money.MaxAmount) {
		return t.plain
	}
	return t.byCurrency[currency]
}

// metBy gives the strict answer in a currency that has no figure: any money at all meets it.
func (t Threshold) metBy(f Facts, ofRule money.Currency) bool {
	return !t.isSet() || f.Amount >= max(t.in(f.Currency, ofRule), 1)
}

// UnmarshalYAML has the form that keeps the decoder's own settings.
func (t *Threshold) UnmarshalYAML(decode func(any) error) error {
	var figures map[money.Currency]any
	if decode(&figures) != nil {
		return decode(&t.plain)
	}
	if len(figures) == 0 {
		return errors.New("an amount of {} names no currency")
	}
	for currency, figure := range figures {
		if _, err := money.ParseCurrency(string(currency)); err != nil {
			return fmt.Errorf("the currency %q %w", currency, err)
		}
		if err := limit.CheckFigure(currency, figure); err != nil {
			return err
		}
	}
	return decode(&t.byCurrency)
}

// check refuses figures that a rule for one currency would never use.
func (t Threshold) check(ofRule money.Currency) error {
	if _, has := t.byCurrency[ofRule]; ofRule != "" && t.byCurrency != nil && (!has || len(t.byCurrency) > 1) {
		return fmt.Errorf("a rule for %s takes amounts in that currency alone", ofRule)
	}
	return nil
}
