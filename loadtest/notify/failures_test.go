package notify_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// A failed transfer has no posting, and its customer may have been told only that it was on its way.
func TestTheCheckFindsAFailureThatWasNeverTold(t *testing.T) {
	s := own(t)
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	began := time.Now()
	told := send(payer, otherBank("0001"), 10)
	s.become("delivered", told, "failed")
	s.awaitQuiet()
	s.restart(withoutRelay)
	rejected, declined := send(payer, otherBank("0001"), 20), send(payer, shop.Destination(), 5000)
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.ElementsMatch(c, []string{idOf(declined, "failed"), idOf(rejected, "failed")}, s.missing(began, time.Now()))
	})
}
