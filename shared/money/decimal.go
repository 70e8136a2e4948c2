package money

import (
	"fmt"
	"math"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var numbers = message.NewPrinter(language.English) // Korean groups digits alike

// Decimal writes an amount in major units with its digits grouped, without passing through a float.
func (c Currency) Decimal(amount Amount) string {
	minor, places := int64(amount), c.Places()
	if places == 0 {
		return numbers.Sprintf("%d", minor)
	}
	scale, sign := int64(math.Pow10(places)), ""
	whole, part := minor/scale, minor%scale
	if minor < 0 {
		whole, part, sign = -whole, -part, "-"
	}
	return fmt.Sprintf("%s%s.%0*d", sign, numbers.Sprintf("%d", whole), places, part)
}
