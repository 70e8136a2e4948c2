// Package document writes receipts and statements for people to read, as PDF and as CSV, in Korean or English.
package document

import (
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/money"
)

// Language is that of a document.
type Language int

// The languages.
const (
	Korean Language = iota
	English
)

var languages = language.NewMatcher([]language.Tag{language.Korean, language.English})

// Accepted returns the language that best fits an Accept-Language header.
func Accepted(header string) Language {
	_, chosen := language.MatchStrings(languages, header)
	return Language(chosen)
}

// Tag returns the language's code.
func (l Language) Tag() string { return l.say("ko", "en") }

func (l Language) say(korean, english string) string { return [...]string{korean, english}[l] }

func (l Language) money(amount money.Amount, currency money.Currency) string {
	if l == Korean && currency == money.KRW {
		return currency.Decimal(amount) + "원"
	}
	return currency.Decimal(amount) + " " + string(currency)
}

// account writes a party's bank and account number.
func (l Language) account(of history.Counterparty) string {
	if of.AccountNumber == "" {
		return ""
	}
	return of.AccountNumber + l.say(" (은행 코드 ", " (bank code ") + of.BankCode + ")"
}

// zoned writes a time with its offset, which tells apart the hour that summer time repeats.
func zoned(at time.Time) string { return at.Format("2006-01-02 15:04:05 (UTC-07:00)") }

var kinds = map[string][2]string{
	"payment":    {"이체", "Transfer"},
	"reversal":   {"반환", "Return"},
	"fee":        {"수수료", "Fee"},
	"fee_refund": {"수수료 환급", "Fee refund"},
	"adjustment": {"조정", "Adjustment"},
	"advance":    {"은행 대납", "Advance"},
	"repayment":  {"대납금 상환", "Repayment"},
	"recovery":   {"대납금 회수", "Recovery"},
	"collection": {"미수금 회수", "Collection"},
	"placement":  {"보관금 입금", "Placement"},
	"send_back":  {"입금 반송", "Sent back"},
	"posting":    {"은행 거래", "Posting"},
	"opening":    {"이월", "Brought forward"},
}

// kind says what an entry is, and whether it was undone later.
func (l Language) kind(e history.Entry) string {
	name := e.Kind // a later release may add kinds
	if names, known := kinds[e.Kind]; known {
		name = names[l]
	}
	if e.Returned && e.Kind != "reversal" && e.Kind != "fee_refund" && e.Kind != "send_back" {
		name += l.say(" (반환됨)", " (returned)")
	}
	return name
}

// nameOf returns a party's name, with that of their account if it is known.
func nameOf(party history.Counterparty) string { return join(party.Name, party.AccountName) }

// join joins the texts that are not empty.
func join(texts ...string) string {
	var present []string
	for _, text := range texts {
		if text != "" {
			present = append(present, text)
		}
	}
	return strings.Join(present, " · ")
}
