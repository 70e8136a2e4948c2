// Package mask hides the parts of names and account numbers that a stranger
// does not need in order to recognise them.
package mask

import (
	"regexp"
	"strings"
)

// AccountNumber keeps the last four digits, or fewer of a short number.
func AccountNumber(number string) string {
	hidden := max(len(number)-4, (len(number)+1)/2)
	return strings.Repeat("*", hidden) + number[hidden:]
}

var longNumber = regexp.MustCompile(`\d(?:[ -]?\d){8,}`)

// NumbersIn masks what may be an account or telephone number in a text: nine
// digits or more, which leaves dates alone.
func NumbersIn(text string) string { return longNumber.ReplaceAllStringFunc(text, AccountNumber) }

// Name hides the middle of each word, as Korean banks do: 홍길동 is 홍*동.
func Name(name string) string {
	words := strings.Fields(name)
	for i, word := range words {
		letters := []rune(word)
		switch n := len(letters); n {
		case 1:
			words[i] = "*"
		case 2:
			words[i] = string(letters[0]) + "*"
		default:
			words[i] = string(letters[0]) + strings.Repeat("*", n-2) + string(letters[n-1])
		}
	}
	return strings.Join(words, " ")
}
