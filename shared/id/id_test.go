package id_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
)

func TestTextRoundTripsAndSortsByAge(t *testing.T) {
	t.Parallel()
	older, newer := id.New[id.Account](), id.New[id.Account]()

	parsed, err := id.Parse[id.Account](older.String())

	require.NoError(t, err)
	require.Equal(t, older, parsed)
	require.Less(t, older.String(), newer.String())
}

func TestParseAcceptsOneSpelling(t *testing.T) {
	t.Parallel()
	good := id.New[id.Account]().String()
	for _, text := range []string{
		"", "acc_", good[4:], "cus_" + good[4:], strings.ToUpper(good), good + "0", good[:29], good + "\n", good[:20] + "u" + good[21:],
		good[:29] + "1", // sets a bit that 16 bytes do not use
	} {
		parsed, err := id.Parse[id.Account](text)
		require.Error(t, err, text)
		require.True(t, parsed.IsZero())
	}
}
