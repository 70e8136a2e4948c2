package id

import (
	"regexp"
	"strings"
)

const (
	bareLength = 26
	// shortLength covers an identifier's time, to a quarter of a microsecond. No process uses one
	// time twice, so a short form is shared only if two processes made an id in the same instant.
	shortLength = 13
)

// Short returns the start of an identifier, which ParseSpan reads. Any other text comes back as it is.
func Short(text string) string {
	if prefix, bare, found := strings.Cut(text, "_"); found && len(bare) == bareLength {
		return prefix + "_" + bare[:shortLength] + "…"
	}
	return text
}

// Span is the identifiers of one kind that start alike. They are neighbours in an index.
type Span struct {
	Prefix      string // such as "trf_"
	First, Last [16]byte
}

// A network reference and a notification's id are an identifier with an ending of their own.
var spanText = regexp.MustCompile(`^([a-z]{3}_)([0-9a-hjkmnp-tv-z]{13,26})(?:…|\.\.\.|_\w+)?$`)

// ParseSpan reads an identifier of any kind, whole or as Short writes it.
func ParseSpan(text string) (_ Span, ok bool) {
	parts := spanText.FindStringSubmatch(text)
	if parts == nil {
		return Span{}, false
	}
	filledWith := func(digit string) [16]byte {
		raw, _ := encoding.DecodeString(parts[2] + strings.Repeat(digit, bareLength-len(parts[2]))) // the pattern admits only the alphabet
		return [16]byte(raw)
	}
	return Span{parts[1], filledWith("0"), filledWith("z")}, true
}
