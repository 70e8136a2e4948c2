// Package wording writes amounts and times as people read them, in each of the bank's languages.
package wording

import (
	"time"

	"golang.org/x/text/language"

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

// Decimal writes an amount in major units.
func Decimal(amount money.Amount, currency money.Currency) string { return currency.Decimal(amount) }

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
