package session

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
)

// A challenge must expire well before the session that it starts, because it is
// that session's row which stops it being used twice.
const challengeLasts = 2 * time.Minute

// challenge is the id of the session that it will start, and an expiry, under a
// MAC that ties them to one device. Handing one out stores nothing, so strangers
// cannot fill a table or learn which devices exist.
type challenge struct {
	session   id.Session
	expiresAt time.Time
}

// validAt reports whether c has yet to expire. It also refuses a challenge from a clock that was
// ahead, which would outlast its session's row and could then be used again.
func (c challenge) validAt(now time.Time) bool {
	return !now.After(c.expiresAt) && c.expiresAt.Sub(now) <= 2*challengeLasts
}

// The prefix keeps a device's signature of a challenge from meaning anything else.
const challengePrefix = "signin."

func (c challenge) text(key []byte, device id.Device) string {
	body := fmt.Sprintf("%s%s.%d", challengePrefix, c.session, c.expiresAt.Unix())
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(device.String() + body))
	return fmt.Sprintf("%s.%x", body, mac.Sum(nil)[:16])
}

// challengePurpose names the key of challenges, which is derived from the key of tokens.
const challengePurpose = "sign-in challenges"

// readOwnChallenge returns the challenge in text, if any instance gave it to the device.
func readOwnChallenge(ring keyfile.Ring, device id.Device, text string) (challenge, bool) {
	for _, key := range ring.Accepted() {
		if c, issued := readChallenge(key.Derive(challengePurpose), device, text); issued {
			return c, true
		}
	}
	return challenge{}, false
}

// readChallenge returns the challenge in text, if it was given to the device under a key.
func readChallenge(key []byte, device id.Device, text string) (challenge, bool) {
	parts := strings.Split(strings.TrimPrefix(text, challengePrefix), ".")
	if len(parts) != 3 {
		return challenge{}, false
	}
	// A part that does not parse comes out differently when it is written again.
	session, _ := id.Parse[id.Session](parts[0])
	expiry, _ := strconv.ParseInt(parts[1], 10, 64)
	c := challenge{session: session, expiresAt: time.Unix(expiry, 0)}
	return c, hmac.Equal([]byte(text), []byte(c.text(key, device)))
}
