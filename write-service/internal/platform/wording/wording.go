// Package wording writes amounts and times as people read them, in each of the bank's languages.
package wording

import (
	"fmt"
	"math"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// Language indexes a text that is kept as [Korean, English].
type Language int

// The languages.
const (
	Korean Language = iota
	English
)

var languages = language.NewMatcher([]language.Tag{language.Korean, language.English})

// Accepted returns the language that best fits an Accept-Language header.
func Accepted(header string) Language {
	if header == "" {
		return Korean
	}
	_, chosen := language.MatchStrings(languages, header)
	return Language(chosen)
}

var numbers = message.NewPrinter(language.English) // Korean groups digits alike

// Decimal writes an amount in major units, without passing through a float.
func Decimal(amount money.Amount, currency money.Currency) string {
	minor, places := int64(amount), currency.Places()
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

// Money writes an amount with its currency.
func (l Language) Money(minor money.Amount, currency money.Currency) string {
	if l == Korean && currency == money.KRW {
		return Decimal(minor, currency) + "원"
	}
	return Decimal(minor, currency) + " " + string(currency)
}

// Spoken writes a time in the bank's zone as one would say it to a customer.
func (l Language) Spoken(at time.Time) string {
	english := "15:04 MST on 2 January 2006"
	if calendar.Zone() == calendar.Seoul { // which has no abbreviation of its own
		english = "15:04 KST on 2 January 2006"
	}
	return at.In(calendar.Zone()).Format([...]string{"2006년 1월 2일 15시 04분", english}[l])
}
