package transfer

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
)

var lunch = Request{Destination: Destination{BankCode: "097", AccountNumber: "110123456789"}, Amount: 50_000, Currency: "KRW", Memo: "점심"}

// If this fails, every stored key would answer its own replay with a conflict.
// Change the code, and not the value, which is the sha256sum of
//
//	printf 'acc_00000000000000000000000000\x00097\x00110123456789\x0050000\x00KRW\x00점심'
func TestHashNeverChanges(t *testing.T) {
	t.Parallel()
	digest, hash := lunch.digest(), lunch.Hash()
	assert.Equal(t, "d642d4967ea892f1ce26cede9f994c78d113837e178572ff8ceb054e6d08d3f0", hex.EncodeToString(digest[:]))
	assert.Equal(t, digest[:16], hash[:])
}

func TestHashCoversEveryMember(t *testing.T) {
	t.Parallel()
	seen := map[Hash]string{lunch.Hash(): "the original"}
	for name, change := range map[string]func(*Request){
		"source":              func(r *Request) { r.Source = id.New[id.Account]() },
		"bank":                func(r *Request) { r.Destination.BankCode = "088" },
		"number":              func(r *Request) { r.Destination.AccountNumber = "0110123456789" },
		"amount":              func(r *Request) { r.Amount++ },
		"currency":            func(r *Request) { r.Currency = "USD" },
		"memo":                func(r *Request) { r.Memo = "" },
		"a digit moved along": func(r *Request) { r.Destination.AccountNumber, r.Amount = "11012345678", 950_000 },
	} {
		changed := lunch
		change(&changed)
		require.Empty(t, seen[changed.Hash()], "has the same hash as: %s", name)
		seen[changed.Hash()] = name
	}
}
