package transfer

import (
	"regexp"
	"strings"
)

// UETR is a unique end-to-end transaction reference: a version 4 UUID, in lower case, that
// names one payment at every bank that it passes through.
type UETR string

var uetrForm = regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)

// ParseUETR reads a UETR in upper or lower case. It returns "" for any other text.
func ParseUETR(text string) UETR {
	if len(text) != 36 || !uetrForm.MatchString(strings.ToLower(text)) {
		return ""
	}
	return UETR(strings.ToLower(text))
}
