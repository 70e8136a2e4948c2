package staff

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// The use cases answer with views, which are the generated models of the operator API. If a view
// can hold a name, an account number or free text, the function that makes it takes "unmasked".
// A command's answer is always unmasked: operators and approvers see everything, and the only
// such text in the answer to an admin's command is what the admin has just typed.

// viewsOf returns the view of each row. It is never nil, so a reply has [] where there are no rows.
func viewsOf[Row, View any](rows []Row, view func(Row) View) []View {
	views := make([]View, len(rows))
	for i, row := range rows {
		views[i] = view(row)
	}
	return views
}

// freeText returns what a person typed, or nothing for a reader who sees masked values, since it is bound to hold names and numbers.
func freeText(text string, unmasked bool) string {
	if !unmasked {
		return ""
	}
	return text
}

// Hidden stands for a text that its reader may know of, but not read.
const Hidden = "***"

// hide keeps no part of a text. Even a letter or two of a memo could fill the gap in the masked name beside it.
func hide(text string) string {
	if text == "" {
		return ""
	}
	return Hidden
}

var (
	ownAccount = regexp.MustCompile(`^[a-z_]+\d?-[A-Z]{3}$`)
	codeLike   = regexp.MustCompile(`^[!-~]*$`)
	quotation  = regexp.MustCompile(`".*"`)
)

// maskNumber masks an account number, and leaves whole the names of the bank's own accounts, such as clearing-KRW.
func maskNumber(number string) string {
	switch {
	case ownAccount.MatchString(number):
		return number
	case strings.ContainsAny(number, "0123456789") && utf8.RuneCountInString(number) == len(number):
		return mask.AccountNumber(number)
	}
	return hide(number) // another bank may put anything in its place
}

// maskReference hides a reference that is words, as a statement's may be. A code stays, since it is how a payment is traced.
func maskReference(reference string, unmasked bool) string {
	if unmasked || codeLike.MatchString(reference) || strings.HasPrefix(reference, NoReference) {
		return reference
	}
	return Hidden
}

// maskKey hides a key that an app has made of anything but a UUID, such as of the recipient's name.
func maskKey(t transfer.Transfer) string {
	switch {
	case t.Rail != transfer.Internal && t.Rail != transfer.Interbank:
		if number := t.Destination.AccountNumber; number != "" {
			return strings.ReplaceAll(maskReference(t.Key.Text, false), number, maskNumber(number))
		}
		return maskReference(t.Key.Text, false)
	case uuid.Validate(t.Key.Text) == nil:
		return t.Key.Text
	}
	return Hidden
}

// maskError hides what an error quotes, which may be from a statement, and its long numbers.
func maskError(text string, unmasked bool) string {
	if unmasked {
		return text
	}
	return mask.NumbersIn(quotation.ReplaceAllString(text, `"`+Hidden+`"`))
}

// utc returns a time in UTC. For no time it returns the zero time, which a reply leaves out.
func utc(at *time.Time) time.Time {
	if at == nil {
		return time.Time{}
	}
	return at.UTC()
}
