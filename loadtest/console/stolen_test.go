//go:build browser

package console_test

import (
	"crypto/rand"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestWithOnlyANameAStolenPhoneIsStoppedInABrowser(t *testing.T) {
	s, ctx := shared(t), t.Context()
	agent, maker, checker, shop := s.window(), s.window(), s.window(), s.named("김가게", 0)
	agent.signIn(s.Operators[drive.Support].Token)
	maker.signIn(s.Operators[drive.Maker].Token)
	checker.signIn(s.Operators[drive.Checker].Token)

	for language, says := range map[string]struct{ name, counts, next, role string }{
		"en": {"Seo-yeon Namgung", "Devices revoked: 1. Accounts frozen: 1. Transfers stopped: 1.", "enrol their new phone", "operator role"},
		"ko": {"남궁서연", "해지된 기기 1대, 정지된 계좌 1개, 중단된 이체 1건", "새 휴대폰을 등록", "운영 권한"},
	} {
		namesake, caller := s.named(says.name, 1000), s.named(says.name, 900_000)
		s.named(says.name, 0)
		taken, waiting := caller.Pay(shop, 120_000).TransferID, delay(caller, otherBank("088", "6789"), 500_000)
		// The caller is told from their namesakes by their account's last digits, which every role is shown.
		findCaller := func(w window, picture string) {
			w.open("/console/overview?lang=" + language)
			w.follow(typeIn("#q", says.name+"\r"))
			w.photographTwice(picture + "-search-" + language)
			w.follow(chromedp.Click(chromedp.Search(`//table[@id="customers"]//tr[contains(td[2], "` + caller.AccountNumber[8:] + `")]//a`)))
			w.photographTwice(picture + "-" + language)
		}

		findCaller(agent, "customer-support")
		assert.Contains(t, agent.text("#ask-them"), says.role)
		findCaller(maker, "customer")
		maker.answer("phone_stolen")

		assert.Contains(t, maker.text("[role=status]"), says.counts)
		assert.Contains(t, maker.text("#next"), says.next)
		maker.photographTwice("customer-stolen-" + language)
		assert.Equal(t, "401 device_revoked", drive.Outcome(caller.Send(rand.Text(), caller.Request(shop.Destination(), 1))))
		drive.Eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, "401 device_revoked", drive.Result(caller.Read().GetBalanceWithResponse(ctx, caller.AccountID, nil)))
		})
		assert.Equal(t, "FAILED", s.transfer(drive.Maker, waiting).Status)
		namesake.Pay(shop, 1)

		// The page's own steps: take the money back, enrol a new phone, and unfreeze.
		_, public := drive.NewKey(t)
		maker.answer("reverse", "reason", "Sent by the thief")
		assert.Contains(t, maker.text("#approvals"), "Sent by the thief")
		maker.answer("unfreeze")
		assert.Contains(t, maker.text("#next"), says.next, "they still have no phone")
		maker.answer("enrol_device", "public_key_pem", strings.ReplaceAll(public, "\n", " "), "label", "Galaxy")
		maker.photographTwice("customer-requests-" + language)
		checker.open("/console/overview?lang=" + language)
		checker.follow(typeIn("#q", printedIdentifier.FindString(maker.text("[role=status]"))+"\r"))
		checker.answer("approve")
		phones := drive.Must(s.Ops(drive.Maker).GetCustomerWithResponse(ctx, caller.CustomerID))(t).JSON200.Devices
		newPhone := phones[slices.IndexFunc(phones, func(d opsclient.Device) bool { return d.DeviceID != caller.DeviceID })].DeviceID
		assert.Contains(t, checker.text("[role=status]"), newPhone)
		checker.open("/console/transfers/" + taken)
		checker.answer("approve")
		maker.open("/console/customers/" + caller.CustomerID)
		assert.Contains(t, maker.text("#devices"), newPhone)
		assert.NotContains(t, maker.text("main"), says.next)
		account := caller.Account()
		assert.Equal(t, [2]any{opsclient.AccountStatusActive, int64(900_000)}, [2]any{account.Status, account.AvailableBalance})
	}
}

func TestACustomerIsAddedAndLookedAfterInABrowser(t *testing.T) {
	s := shared(t)
	w := s.window()
	w.signIn(s.Operators[drive.Maker].Token)
	for _, language := range []string{"ko", "en"} {
		external := "kyc-" + rand.Text()
		stored := func() opsclient.Customer {
			found := drive.Must(s.Ops(drive.Maker).SearchCustomersWithResponse(t.Context(), &opsclient.SearchCustomersParams{ExternalID: &external}))(t).JSON200.Items
			require.Len(t, found, 1)
			return found[0]
		}
		enrol := func() {
			_, public := drive.NewKey(t)
			w.answer("enrol_device", "public_key_pem", strings.ReplaceAll(public, "\n", ""))
		}
		w.open("/console/customers?lang=" + language)
		w.photographTwice("customers-" + language)
		w.answer("add_customer", "name", "박지우", "external_id", external)
		w.answer("open_account", "currency", "USD")
		enrol()
		w.answer("amend_customer", "name", "박지유")
		w.answer("set_tier", "tier", "restricted")
		w.answer("set_limits", "per_transfer", "300,000")
		w.answer("set_risk_profile", "risk_profile", "trusted")
		w.answer("freeze")
		w.photographTwice("customer-new-" + language)

		c := stored()
		assert.Equal(t, []any{"박지유", "restricted", int64(300_000), "trusted", "USD", opsclient.AccountStatusFrozen, false},
			[]any{c.Name, c.Limits.Tier, c.Limits.PerTransfer, c.RiskProfile, c.Accounts[0].Currency, c.Accounts[0].Status, c.Devices[0].Revoked})
		w.answer("close_account")
		assert.Equal(t, opsclient.AccountStatusClosed, stored().Accounts[0].Status)

		for action, status := range map[string]string{"this_phone_stolen": "frozen", "revoke_device": "active", "retire_device": "active"} {
			holder := s.NewCustomer(0)
			w.open("/console/customers/" + holder.AccountID)
			w.answer(action)
			assert.Equal(t, "401 device_revoked", drive.Result(holder.Write().GetLimitsWithResponse(t.Context())), action)
			assert.EqualValues(t, status, holder.Account().Status, action)
		}
	}
}
