package groupcommit_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/lookup"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/theft"
)

// everyLookup finds a customer in each way that staff can, and stops their phone.
func everyLookup(b bank) {
	ctx, wanted, external := b.t.Context(), b.funded(1), rand.Text()
	b.must(keep(&onboarding.AmendCustomer{Act: b.act(), ID: wanted.Owner, Name: "김민준", ExternalID: external}), send(wanted, b.funded(0), 1, "key"))
	finder := lookup.Finder{DB: b.pool, BankCode: "097", Network: &routing.Network{}}
	for _, search := range []lookup.CustomerSearch{
		{},
		{ExternalID: external},
		{Text: external},
		{Text: "김"},
		{Text: "filler"},
		{Text: "김민준", WholeNames: true},
		{Text: "김민준 " + wanted.Number[8:]},
		{Text: "097 " + wanted.Number},
		{Text: id.Short(wanted.caller.Device.String())},
	} {
		found, _, err := finder.Customers(ctx, search, lookup.Bookmark{}, 5)
		require.NoError(b.t, err)
		_, err = onboarding.Profiles(ctx, b.pool, found)
		require.NoError(b.t, err)
	}
	for _, kind := range []string{"acc", "apr", "cus", "dev", "dlg", "itm", "rev", "trf", "txn"} {
		_, err := finder.Things(ctx, kind+id.Short(wanted.ID.String())[3:])
		require.NoError(b.t, err)
	}
	stopped, err := theft.Report(ctx, b.pool, b.Committer, b.act().Does("test", audit.On(wanted.Owner)), id.Device{})
	require.NoError(b.t, err)
	sent, err := theft.SentLately(ctx, b.pool, wanted.Owner, []id.Device{stopped.Devices[0].ID})
	require.NoError(b.t, err)
	require.Len(b.t, sent, 1)
}

func TestAnExternalIDThatIsTakenFailsOnlyItsOwnCommand(t *testing.T) {
	t.Parallel()
	b := setup(t)
	payer, shop := b.funded(10), b.funded(0)
	add := func(external string) command {
		return keep(&onboarding.AddCustomer{Act: b.act(), ID: id.New[id.Customer](), Name: "홍길동", ExternalID: external, Limits: limit.Default})
	}
	give := func(external string) command {
		return keep(&onboarding.AmendCustomer{Act: b.act(), ID: payer.Owner, ExternalID: external})
	}
	b.must(give("old"))

	var codes []string
	for _, err := range b.together(add("a"), add("a"), send(payer, shop, 1, "key"), give("a"), add("old"), give("new"), add("old"), add("new")) {
		require.Equal(t, err == nil, problem.CodeOf(err) == "", err)
		codes = append(codes, problem.CodeOf(err))
	}

	const taken = "external_id_taken"
	assert.Equal(t, []string{"", taken, "", taken, taken, "", "", taken}, codes)
	assert.Equal(t, []string{"a", "new", "old"}, column[string](b, `SELECT external_id FROM customers WHERE external_id IS NOT NULL ORDER BY 1`))
}
