// Package typed checks text that people type or paste, and gives it one form.
package typed

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Normal returns text in Unicode's composed form, NFC. Some keyboards and file
// systems give a Hangul syllable as two or three letters, which read the same.
func Normal(text string) string { return norm.NFC.String(text) }

// Visible returns text without the format characters that come along when it is
// copied, such as zero-width spaces and direction marks. It keeps the one that
// shows digits backwards, so that a number which has it is no number.
func Visible(text string) string {
	const rightToLeftOverride = '\u202e'
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && r != rightToLeftOverride && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
}
