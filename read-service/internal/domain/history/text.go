package history

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/typed"
)

// Text is what a customer searches for. It is compared only with entries as that customer
// sees them, so a search can tell them nothing about the hidden letters of a name.
type Text struct {
	folded string
	masks  [][]string // for each word, the ways in which a masked name can show it
}

// NewText prepares what was typed.
func NewText(text string) Text {
	t := Text{folded: fold(text)}
	for word := range strings.FieldsSeq(mask.Name(text)) {
		t.masks = append(t.masks, masksLike(word))
	}
	return t
}

// masksLike returns a masked word, and the same with an end hidden too, as some other banks give it.
func masksLike(word string) []string {
	var letters []string
	for each := uniseg.NewGraphemes(word); each.Next(); {
		letters = append(letters, each.Str())
	}
	if n := len(letters); n > 2 {
		hidden := strings.Repeat("*", n-1)
		return []string{fold(word), fold(letters[0] + hidden), fold(hidden + letters[n-1])}
	}
	return []string{fold(word)}
}

// IsEmpty reports whether t matches every entry.
func (t Text) IsEmpty() bool { return t.folded == "" }

// Matches reports whether an entry has the text, or a masked name that it fits.
func (t Text) Matches(e Entry) bool {
	if t.IsEmpty() {
		return true
	}
	texts := e.texts()
	return slices.ContainsFunc(texts[:], func(text string) bool { return strings.Contains(fold(text), t.folded) }) ||
		t.fits(e.maskedWords())
}

// fits reports whether the words of t could be some of those of a masked name. Only whole
// words count, since any text at all would fit somewhere in a run of stars.
func (t Text) fits(name []string) bool {
	for first := range len(name) - len(t.masks) + 1 {
		words := name[first : first+len(t.masks)]
		if slices.EqualFunc(t.masks, words, slices.Contains) && slices.ContainsFunc(words, showsALetter) {
			return true
		}
	}
	return false
}

func showsALetter(word string) bool { return strings.Trim(word, "*") != "" }

// texts returns all that a search looks in.
func (e Entry) texts() [4]string {
	return [...]string{e.Counterparty.Name, e.Counterparty.AccountName, e.Memo, e.Description}
}

// maskedWords returns the words of the other party's name, if that is masked.
func (e Entry) maskedWords() []string {
	if !strings.Contains(e.Counterparty.Name, "*") {
		return nil
	}
	return strings.Fields(fold(e.Counterparty.Name))
}

// fold gives one form to texts that differ only in case, width, composition, spacing or invisible marks.
func fold(text string) string {
	if strings.ContainsFunc(text, isUnusual) {
		text = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(typed.Visible(text))))
	}
	return strings.Join(strings.Fields(strings.ToLower(text)), " ")
}

// isUnusual is false for ASCII and for Hangul syllables, which need none of Unicode's slower tables.
func isUnusual(r rune) bool { return r > unicode.MaxASCII && (r < '가' || r > '힣') }
