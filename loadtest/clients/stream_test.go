//go:build clients

package clients_test

import (
	"context"
	"net/http"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// The runner prints each balance that it is given, so one that was repeated or skipped would show.
func stream(s scene) {
	dropped, drop := context.WithCancel(s.t.Context())
	defer drop()
	s.plan("/v1/accounts/stream", func(w http.ResponseWriter, r *http.Request, bank http.Handler) {
		bank.ServeHTTP(w, r.WithContext(dropped))
	}, refuse(http.StatusServiceUnavailable, "unavailable", ""))
	s.expect("1000", s.ask(map[string]any{"do": "watch", "account": s.from.AccountID}))
	friend := s.NewCustomer(100)
	friend.Pay(s.from, 1)
	s.expect("1001", s.app.hear(s.t))

	drop()
	friend.Pay(s.from, 2)
	s.expect("1003", s.app.hear(s.t))

	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Maker).RevokeDeviceWithResponse(s.t.Context(), s.from.CustomerID, s.from.DeviceID)))
	s.expect("refused device_revoked ; asked 0; saved 0", s.app.hear(s.t))
}
