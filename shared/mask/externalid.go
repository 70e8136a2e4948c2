package mask

import "strings"

// ExternalID keeps the last four characters, or fewer of a short id. Another system may have made it from a name or a national number.
func ExternalID(text string) string {
	letters := []rune(text)
	kept := min(len(letters)/3, 4)
	return strings.Repeat("*", min(len(letters)-kept, 8)) + string(letters[len(letters)-kept:])
}
