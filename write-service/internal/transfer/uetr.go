package transfer

import (
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
)

// UETR is ISO 20022's unique end-to-end transaction reference: a version 4 UUID, in lower case.
type UETR string

var uetrForm = regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)

// ParseUETR reads a UETR in either case. Any other text gives the empty one.
func ParseUETR(text string) UETR {
	if len(text) != 36 || !uetrForm.MatchString(strings.ToLower(text)) {
		return ""
	}
	return UETR(strings.ToLower(text))
}

// UETR returns the attempt's other name on the network, which also leads to its
// transfer without an index. It is the transfer's id, marked as version 4, with the
// attempt's number in the first four bits. Those are zero in any id until the year 2527.
func (r Reference) UETR() UETR {
	if r.Transfer.IsZero() {
		return ""
	}
	raw := uuid.UUID(r.Transfer)
	raw[0], raw[6] = byte(r.Attempt&0x0f)<<4|raw[0]&0x0f, 0x40|raw[6]&0x0f
	return UETR(raw.String())
}

// Reference undoes Reference.UETR. Another bank's UETR gives a transfer that does not exist.
func (u UETR) Reference() Reference {
	raw, err := uuid.Parse(string(u))
	attempt := int(raw[0] >> 4)
	if err != nil || attempt == 0 {
		return Reference{}
	}
	raw[0], raw[6] = raw[0]&0x0f, 0x70|raw[6]&0x0f
	return Reference{id.Transfer(raw), attempt}
}
