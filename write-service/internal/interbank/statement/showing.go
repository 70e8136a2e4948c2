package statement

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/shared/mask"
)

const hidden = "***"

var accountOfOtherRoute = define("other_routes_account", `its account "{1}" belongs to the route {2}; check that this is a statement of {3}`,
	`파일의 계좌 "{1}"은(는) {2} 경로의 계좌입니다. {3} 경로의 명세서가 맞는지 확인하세요`)

// OtherRoutesAccount returns the warning that a file's account belongs to another route than its own.
func OtherRoutesAccount(account, other, route string) Message {
	return accountOfOtherRoute.with(account, other, route)
}

// HasAccount reports whether an account is among some, however it is punctuated.
func HasAccount(accounts []string, wanted string) bool {
	return slices.ContainsFunc(accounts, func(account string) bool { return normalise(account) == normalise(wanted) })
}

// Choices lists the answers to a topic. A zone may be any other too, and an account has no list.
func Choices(topic Topic) []string { return slices.Clone(choicesOf[topic]) }

// quotation matches what a warning that was stored as plain text quotes.
var quotation = regexp.MustCompile(`".*"`)

// Masked returns the message without what it quotes from the file, which may be a name or an account's number.
func (m Message) Masked() Message {
	w, known := wordings[m.Code]
	m.Args = slices.Clone(m.Args)
	for i, arg := range m.Args {
		m.Args[i] = mask.NumbersIn(quotation.ReplaceAllString(arg, `"`+hidden+`"`))
		if !known || strings.Contains(w.english, `"{`+strconv.Itoa(i+1)+`}"`) {
			m.Args[i] = hidden
		}
	}
	for _, name := range []*string{&m.Where.Member, &m.Where.Sheet} {
		if *name != "" {
			*name = hidden
		}
	}
	return m
}
