package session

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
)

var (
	keys         = keyfile.Fixed(keyfile.OfSecret([]byte("the bank's key")))
	challengeKey = keys.Ring().Active().Derive(challengePurpose)
)

func TestAChallengeIsFreshAndEndsBeforeItsSession(t *testing.T) {
	t.Parallel()
	authenticator, device := Authenticator{Keys: keys}, id.New[id.Device]()
	before := time.Now().Truncate(time.Second)
	first, genuine := readChallenge(challengeKey, device, authenticator.Challenge(device))
	require.True(t, genuine)
	second, _ := readChallenge(challengeKey, device, authenticator.Challenge(device))

	assert.NotEqual(t, first.session, second.session)
	assert.WithinRange(t, first.expiresAt, before.Add(challengeLasts), time.Now().Add(challengeLasts))
	assert.Less(t, challengeLasts, TokenLasts)
}

func TestOnlyTheChallengeAsGivenIsGenuine(t *testing.T) {
	t.Parallel()
	device := id.New[id.Device]()
	given := challenge{session: id.New[id.Session](), expiresAt: time.Unix(1_800_000_000, 0)}
	text := given.text(challengeKey, device)

	read, genuine := readChallenge(challengeKey, device, text)
	require.True(t, genuine)
	assert.Equal(t, given, read)

	for name, other := range map[string]string{
		"empty":            "",
		"only dots":        "signin...",
		"another device's": given.text(challengeKey, id.New[id.Device]()),
		"another bank's":   given.text([]byte("another key"), device),
		"another session":  strings.Replace(text, given.session.String(), id.New[id.Session]().String(), 1),
		"a later expiry":   strings.Replace(text, ".1800000000.", ".1900000000.", 1),
		"expiry respelt":   strings.Replace(text, ".1800000000.", ".+1800000000.", 1),
		"no prefix":        strings.TrimPrefix(text, challengePrefix),
		"cut short":        text[:len(text)-1],
		"with a line end":  text + "\n",
	} {
		_, genuine := readChallenge(challengeKey, device, other)
		assert.False(t, genuine, name)
	}
}

// The authenticator has no pool: such a challenge must be refused before the database is asked.
func TestAnExpiredChallengeSignsNobodyIn(t *testing.T) {
	t.Parallel()
	device := id.New[id.Device]()
	expired := challenge{session: id.New[id.Session](), expiresAt: time.Now().Add(-time.Second)}.text(challengeKey, device)
	_, _, err := Authenticator{Keys: keys}.SignIn(t.Context(), ChallengeResponse{Device: device, Challenge: expired})
	require.ErrorIs(t, err, errBadChallenge)
}
