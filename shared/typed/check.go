package typed

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CheckText accepts text that is not blank, and may have several lines.
func CheckText(text string, longest int) error {
	if !fits(text, longest) {
		return fmt.Errorf("is required, and must be at most %d characters", longest)
	}
	return nil
}

// CheckLine accepts one line of text that is not blank.
func CheckLine(text string, longest int) error {
	if !fits(text, longest) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("is required, and must be one line of at most %d characters", longest)
	}
	return nil
}

func fits(text string, longest int) bool {
	return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= longest
}
