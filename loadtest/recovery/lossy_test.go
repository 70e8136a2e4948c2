//go:build long

package recovery

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongAPromotionThatLostCommitsDoesNotKeepTheMode(t *testing.T) {
	s := newScene(t)
	payer, payee, epoch := s.NewCustomer(1000), s.NewCustomer(0), s.epoch()
	behind := drive.Must(s.BackUp(t.Context()))(t)
	withFlags(s.WriteService, "--keep-mode-after-promotion")
	s.restartServices()
	payer.Pay(payee, 500)

	s.Postgres.Stop()
	require.NoError(t, behind.Follow(s.Postgres))
	s.start(behind.Part)
	s.promote(behind)

	s.requireClosed(payer, payee, epoch, "gone back")
}
