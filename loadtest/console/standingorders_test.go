//go:build browser

package console_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestAStandingOrderIsExplainedAndStoppedInABrowser(t *testing.T) {
	s := shared(t)
	w := s.window()
	w.signIn(s.Operators[drive.Maker].Token)
	for language, says := range map[string]struct{ monthly, paid, paused, cancelled, pot, stolen, revoked string }{
		"ko": {"매월", "자동이체는", "운영자 조치", "더 보내지 않습니다", "저금통", "자동이체 1건", "기기 해지"},
		"en": {"Monthly", "standing order's payment", "By an operator", "pay no more", "A pot", "Standing orders paused: 1", "Its device was revoked"},
	} {
		tenant, landlord := s.named("김세입", 900_000), s.named("박집주", 0)
		pot := tenant.OpenPot("제주 여행")
		request := tenant.Order(landlord.Destination(), 650_000, time.Second, "FREQ=MONTHLY;COUNT=12")
		request.Memo = "월세"
		rent, saving := tenant.PlaceOrder(request), tenant.PlaceOrder(tenant.Order(pot.Destination(), 50_000, time.Hour, "FREQ=WEEKLY;INTERVAL=2"))
		tenant.AwaitOrder(rent, "active: POSTED")

		w.open("/console/standing-orders?lang=" + language)
		w.photographTwice("standing-orders-" + language)
		w.open("/console/search?q=" + id.Short(rent))
		assert.Contains(t, w.text("#repeats"), says.monthly)
		w.follow(click(`#order-runs a[href*="/transfers/trf_"]`))
		assert.Contains(t, w.text("#tell-"+language), says.paid)
		w.photographTwice("standing-payment-" + language)
		w.follow(click("#standing-order"))
		w.answer("pause_order")
		assert.Contains(t, w.text("#status"), says.paused)
		w.photographTwice("standing-order-" + language)
		w.answer("cancel_order")
		assert.Contains(t, w.text("#story"), says.cancelled)
		assert.Zero(t, w.count("[data-action=cancel_order]"))

		w.open("/console/customers/" + tenant.CustomerID)
		assert.Contains(t, w.text("#accounts"), "제주 여행")
		assert.Contains(t, w.text("#accounts"), says.pot)
		w.answer("phone_stolen")
		assert.Contains(t, w.text("[role=status]"), says.stolen)
		w.photographTwice("standing-customer-" + language)
		w.follow(click(`#standing-orders a[title="` + saving + `"]`))
		assert.Contains(t, w.text("#status"), says.revoked)
	}
}
