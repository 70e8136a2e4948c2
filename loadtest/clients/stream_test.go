//go:build clients

package clients_test

import (
	"context"
	"net/http"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// The runner prints the balances whenever it is given them, so a change that was repeated or skipped would show.
func stream(s scene) {
	dropped, drop := context.WithCancel(s.t.Context())
	defer drop()
	s.plan("/v1/accounts/stream", func(w http.ResponseWriter, r *http.Request, bank http.Handler) {
		bank.ServeHTTP(w, r.WithContext(dropped))
	}, refuse(http.StatusServiceUnavailable, "unavailable", ""))
	s.awaitProjection(s.from, 1000)
	s.expect("1000", s.do("watch"))
	friend := s.NewCustomer(100)
	friend.Pay(s.from, 1)
	s.expect("1001", s.app.hear(s.t))

	drop()
	friend.Pay(s.from, 2)
	s.expect("1003", s.app.hear(s.t))

	s.awaitProjection(friend, 97)
	shared := drive.Must(friend.Write().GrantDelegationWithResponse(s.t.Context(), friend.AccountID, nil,
		writeclient.Terms{CustomerID: s.from.CustomerID, Access: writeclient.AccessView}))(s.t).JSON201
	s.expect("97 1003", s.app.hear(s.t))
	require.Equal(s.t, "204", drive.Result(friend.Write().RevokeDelegationWithResponse(s.t.Context(), friend.AccountID, shared.DelegationID)))
	s.expect("1003", s.app.hear(s.t))

	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Maker).RevokeDeviceWithResponse(s.t.Context(), s.from.CustomerID, s.from.DeviceID)))
	s.expect("refused device_revoked ; asked 0; saved 0", s.app.hear(s.t))
}

// awaitProjection waits for Redis to have a balance. Until then, a stream may rightly begin with an older one.
func (s scene) awaitProjection(c *drive.Customer, want int64) {
	drive.Eventually(s.t, func(check *assert.CollectT) {
		read, err := c.Read().GetBalanceWithResponse(s.t.Context(), c.AccountID, nil)
		require.Equal(check, "200", drive.Result(read, err))
		assert.Equal(check, readclient.BalanceSourceProjection, read.JSON200.Source)
		assert.Equal(check, want, read.JSON200.AvailableBalance)
	})
}
