package statement

import (
	"regexp"
	"slices"
	"strings"
)

const maxAccounts = 20

// accountTitle matches a row of text that names the account, with its cells joined by tabs.
var accountTitle = regexp.MustCompile(`(?i)(?:^|\t)(?:계좌 ?번호|account(?: no\.?| number)?|iban) *[:\t][:\s]*([^\t]*\d[^\t]*)`)

// accountCheck keeps another account's lines out of a route's statement.
type accountCheck struct {
	lastAccount         string // a column repeats it on every row
	lastIsOwn, namesOwn bool
}

// isOwnAccount notes an account that the file names, and reports whether its lines are to be read.
func (r *fileReader) isOwnAccount(name string) bool {
	if name == r.lastAccount && name != "" {
		return r.lastIsOwn
	}
	key := normalise(clean(name))
	if key == "" {
		return true
	}
	same := func(other string) bool { return normalise(other) == key }
	if len(r.Accounts) < maxAccounts && !slices.ContainsFunc(r.Accounts, same) {
		r.Accounts = append(r.Accounts, clean(name))
	}
	r.lastAccount, r.lastIsOwn = name, len(r.Layout.Accounts) == 0 || slices.ContainsFunc(r.Layout.Accounts, same)
	r.namesOwn = r.namesOwn || r.lastIsOwn
	return r.lastIsOwn
}

// checkAccounts asks which of several accounts is the route's, and refuses a file that has only others.
func (r *fileReader) checkAccounts() error {
	switch named := r.Accounts; {
	case len(r.Layout.Accounts) == 0 && len(named) > 1:
		r.ask(Question{Topic: TopicAccount, Samples: named, Choices: named, Message: askAccount.with(named[0], named[1])})
	case len(named) > 0 && !r.namesOwn:
		return otherAccount.with(named[0], strings.Join(r.Layout.Accounts, ", "))
	}
	return nil
}
