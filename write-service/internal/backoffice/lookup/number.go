package lookup

import (
	"context"
	"regexp"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Beside words, a number of fewer digits is taken to narrow a name, and not to be whole.
const shortestBesideWords = 8

var (
	// A bank's name or a holder's may stand on either side of a number. A key such as in-540311427697 is not that.
	numberAmongWords = regexp.MustCompile(`^(\D*[\s\p{Zs}\p{Hangul}])?(\d[\d\s\p{Zs}\p{Pd}]*?)([\s\p{Zs}]\D*)?$`)
	brackets         = strings.NewReplacer("(", " ", ")", " ", "[", " ", "]", " ", ":", " ")
)

// accountsNumbered returns the account of this bank that a text names by its number.
func (f Finder) accountsNumbered(ctx context.Context, text string) (things []Thing, err error) {
	for _, number := range f.numbersIn(text) {
		accounts, err := tables.AccountsByIDOrNumber(ctx, f.DB, id.Account{}, number)
		if err != nil {
			return nil, err
		}
		for _, a := range accounts {
			things = append(things, Thing{ID: a.ID.String(), Customer: a.Owner})
		}
	}
	return things, nil
}

// numbersIn returns the numbers that a text may mean: its digits, with and without this bank's code at their start.
func (f Finder) numbersIn(text string) []string {
	parts := numberAmongWords.FindStringSubmatch(strings.TrimSpace(brackets.Replace(plain(text))))
	if parts == nil {
		return nil
	}
	words := parts[1] + " " + parts[3]
	digits, err := transfer.ParseAccountNumber(parts[2])
	if err != nil || f.namesAnotherBank(words) || strings.TrimSpace(words) != "" && len(digits) < shortestBesideWords {
		return nil
	}
	if number, hasCode := strings.CutPrefix(digits, f.BankCode); hasCode {
		return []string{number, digits}
	}
	return []string{digits}
}

func (f Finder) namesAnotherBank(words string) bool {
	for code, bank := range f.Network.Institutions {
		for _, name := range []string{bank.Name, bank.EnglishName} {
			if code != f.BankCode && name != "" && strings.Contains(words, name) {
				return true
			}
		}
	}
	return false
}
