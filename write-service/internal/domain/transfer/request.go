package transfer

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/typed"
)

const (
	maxMemo          = 100
	maxAccountDigits = 34 // what an ISO 20022 account id holds
)

// Request is what a caller asks for.
type Request struct {
	Source      id.Account
	Destination Destination
	Amount      money.Amount
	Currency    money.Currency
	Memo        string
	MaxFee      money.Amount // the most that the sender agrees to pay on top

	Hold      Hold // empty for a transfer that goes at once
	ExecuteAt time.Time
}

// normal returns r with its memo in the form that is stored.
func (r Request) normal() Request {
	r.Memo = typed.Normal(r.Memo)
	return r
}

// Destination is an account at any bank.
type Destination struct {
	BankCode      string `json:"bank_code"`
	AccountNumber string `json:"account_number"`
}

// CheckBankCode accepts an institution's three digits.
func CheckBankCode(code string) error {
	if len(code) != 3 || !allDigits(code) {
		return errors.New(`must be three digits, such as "097"`)
	}
	return nil
}

// ParseAccountNumber returns the digits of a number as a person typed or pasted
// it: with any kind of hyphen, space or invisible mark, or in an input method's
// full-width digits.
func ParseAccountNumber(text string) (string, error) {
	digits := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Dash, r) {
			return -1
		}
		return r
	}, width.Fold.String(typed.Visible(text)))
	if digits == "" || len(digits) > maxAccountDigits || !allDigits(digits) {
		return "", fmt.Errorf("must be 1 to %d digits, with or without hyphens and spaces", maxAccountDigits)
	}
	return digits, nil
}

// CheckAmount accepts an amount that can be moved.
func CheckAmount(amount money.Amount) error {
	if !amount.Movable() {
		return fmt.Errorf("must be an integer from 1 to %d, in minor units", money.MaxAmount)
	}
	return nil
}

// CheckMaxFee accepts the most that a sender may agree to.
func CheckMaxFee(most money.Amount) error {
	if most != 0 && !most.Movable() {
		return fmt.Errorf("must be an integer from 0 to %d, in minor units", money.MaxAmount)
	}
	return nil
}

// CheckMemo accepts a memo that fits as it was sent, or once it is composed.
func CheckMemo(memo string) error {
	if utf8.RuneCountInString(memo) > maxMemo && utf8.RuneCountInString(typed.Normal(memo)) > maxMemo {
		return fmt.Errorf("must be at most %d characters", maxMemo)
	}
	return nil
}

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
