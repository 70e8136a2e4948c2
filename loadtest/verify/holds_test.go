package verify_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestHoldsWithNoWorkerAndWithATamperer(t *testing.T) {
	s := copied(t)
	served, _ := s.servedBy("ops")
	api, ctx := served.Bookkeeper(), t.Context()
	payable := drive.NewChartAccount(t, api, "liability", "KRW")
	place := func(amount int64) ledgerclient.Hold {
		return drive.PlaceHold(t, api, drive.HoldOf(past.names["bob"], amount))
	}
	is := func(h ledgerclient.Hold) string {
		return fmt.Sprintf("'%x'", [16]byte(drive.Must(id.Parse[id.Hold](h.HoldID))(t)))
	}
	overdue, understated, keyless, dropped := place(10), place(20), place(30), place(40)
	require.Equal(t, "201", drive.Result(drive.Capture(t, api, understated, payable, 15, false)))

	// Nothing here expires a hold, and its time counts all the same.
	s.tamper(`UPDATE holds SET expires_at = placed_at WHERE id = ` + is(overdue))
	assert.Equal(t, "422 hold_expired legs.0.hold_id", drive.Result(drive.Capture(t, api, overdue, payable, 1, true)))
	assert.Equal(t, ledgerclient.HoldStatusOpen, drive.Must(api.GetHoldWithResponse(ctx, overdue.HoldID))(t).JSON200.Status)
	assert.Equal(t, ledgerclient.HoldStatusExpired, drive.Must(api.ReleaseHoldWithResponse(ctx, overdue.HoldID))(t).JSON200.Status)
	_, err := s.db.Exec(ctx, `UPDATE holds SET status = 'open', ended_at = NULL WHERE id = `+is(overdue))
	require.ErrorContains(t, err, "a hold that has ended stays as it is")
	s.isSound()

	s.tamper(`
		UPDATE holds SET captured_amount = 5 WHERE id = ` + is(understated) + `;
		DELETE FROM service_requests WHERE object_id = ` + is(keyless) + `;
		DELETE FROM holds WHERE id = ` + is(dropped))
	s.finds(
		`holds: `+understated.HoldID+`: 5 of it is captured, and the debits that name it come to 15`,
		`holds: `+keyless.HoldID+`: its idempotency key is not stored`,
		`holds: $bob: it holds 70, and its open transfers and holds come to 30`,
	)
}
