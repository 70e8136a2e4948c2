// Package mask hides the parts of names and account numbers that a stranger
// does not need in order to recognise them.
package mask

import (
	"regexp"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/wonjang/wonjang/shared/typed"
)

// AccountNumber keeps the last four digits, or fewer of a short number.
func AccountNumber(number string) string {
	hidden := max(len(number)-4, (len(number)+1)/2)
	return strings.Repeat("*", hidden) + number[hidden:]
}

var longNumber = regexp.MustCompile(`\d(?:\p{Cf}*[ -]?\p{Cf}*\d){8,}`)

// NumbersIn masks what may be an account or telephone number in a text: nine
// digits or more, which leaves dates alone.
func NumbersIn(text string) string {
	return longNumber.ReplaceAllStringFunc(text, func(number string) string { return AccountNumber(formatting.ReplaceAllString(number, "")) })
}

var formatting = regexp.MustCompile(`\p{Cf}`)

// Name hides the middle of each word, as Korean banks do: 홍길동 is 홍*동. A letter is
// what a reader sees as one, however the name was stored.
func Name(name string) string {
	words := strings.Fields(typed.Normal(formatting.ReplaceAllString(name, "")))
	for i, word := range words {
		var letters []string
		for each := uniseg.NewGraphemes(word); each.Next(); {
			letters = append(letters, each.Str())
		}
		switch n := len(letters); n {
		case 1:
			words[i] = "*"
		case 2:
			words[i] = letters[0] + "*"
		default:
			words[i] = letters[0] + strings.Repeat("*", n-2) + letters[n-1]
		}
	}
	return strings.Join(words, " ")
}
