//go:build browser

package console_test

import (
	"path"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// busyDay puts something in every queue, and returns transfers that are worth a look.
func (s scene) busyDay() map[string]string {
	payer, shop := s.named("홍길동", 25_000_000), s.named("김민지", 300_000)
	payer.WithNewAccount("USD", 125_050)
	transfers := map[string]string{
		"unknown":  send(payer, otherBank("003", "6789"), 1_250_000, "전세 계약금"),
		"lost":     send(payer, otherBank("088", "0002"), 650_000, "12월 월세"),
		"rerouted": send(payer, otherBank("004", "6789"), 80_000, "축의금"),
		"rejected": send(payer, otherBank("088", "0001"), 42_000, ""),
		"declined": send(shop, payer.Destination(), 9_000_000, `<img src=x onerror="throw 1">`),
		"reviewed": send(s.suspect(payer), otherBank("090", "4321"), 4_900_000, "급한 송금"),
		"delayed":  delay(payer, shop.Destination(), 200_000),
		"posted":   send(payer, shop.Destination(), 13_500, "점심"),
	}
	drive.Must(s.SendCredit(s.t.Context(), sandboxclient.NetworkCredit{AccountNumber: shop.AccountNumber, Amount: 3_100_000, Reference: "salary-12"}))(s.t)
	s.adjust(shop, 5000, "수수료 이중 청구 환급")
	s.becomes(transfers["lost"], "POSTED")
	transfers["claimed"] = send(payer, shop.Destination(), 300_000, "")
	drive.Must(payer.Write().OpenClaimWithResponse(s.t.Context(), transfers["claimed"], writeclient.NewClaim{Reason: "계좌번호를 잘못 눌렀어요"}))(s.t)
	drive.Must(payer.Write().OpenClaimWithResponse(s.t.Context(), transfers["rerouted"], writeclient.NewClaim{Reason: "두 번 보냈습니다"}))(s.t)
	maker, claimed := s.desk(drive.Maker), "/console/transfers/"+transfers["claimed"]
	maker.press(claimed, "attach_evidence", "note", "평소 받는 계좌와 한 자리가 다릅니다")
	maker.press(claimed, "record_verdict", "verdict", "won", "decided_by", "recipient", "note", "전화로 동의")
	maker.press("/console/transfers/"+transfers["unknown"], "force_result", "forced", "failed", "reason", "IBK 담당자 유선 확인")
	paid := s.transfer(drive.Maker, transfers["rejected"]).Attempts[0].Reference
	maker.upload(maker.uploadForm(), statementHeadings+statementLine(paid, -42_000)+statementLine("KFTC-20261226-000418", 77_000))
	_, transfers["lent"] = s.owing()
	_, public := drive.NewKey(s.t)
	drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(s.t.Context(), payer.CustomerID, opsclient.NewDevice{PublicKeyPem: public, Reason: "휴대폰 분실"}))(s.t)
	drive.Must(s.Ops(drive.Maker).CreateOperatorWithResponse(s.t.Context(), opsclient.NewOperator{Name: "night-desk", Roles: []opsclient.Role{"operator"}}))(s.t)
	s.NewOperator("support")
	// The network takes a minute or more to bring a transfer to an operator's attention.
	transfers["contradicted"] = send(payer, otherBank("020", "0001"), 17_000_000, "")
	s.becomes(transfers["contradicted"], "FAILED")
	drive.Must(s.Ledger().Exec(s.t.Context(), `UPDATE transfers SET attention = 'contradicted' WHERE amount = 17000000`))(s.t)
	return transfers
}

func TestEveryPageInABrowser(t *testing.T) {
	s := shared(t)
	transfers, w := s.busyDay(), s.window()
	w.open("/")
	w.photograph("sign-in")
	w.signIn(s.Operators[drive.Checker].Token)

	pages := run(w, chromedp.Evaluate[[]string](`[...document.querySelectorAll("nav a")].map(a => a.pathname)`))
	for _, language := range []string{"en", "ko"} {
		for _, page := range append(pages, "/console/nowhere") {
			w.open(page + "?lang=" + language)
			w.photograph(path.Base(page) + "-" + language)
		}
		for name, id := range transfers {
			w.open("/console/transfers/" + id)
			w.photograph("transfer-" + name + "-" + language)
		}
	}
	w.follow(click(".facts small a"))
	w.photograph("account")
	w.open("/console/transfers/" + transfers["unknown"])
	w.do(click("[data-action=force_result]"))
	w.photograph("resolve")
	w.open("/console/approvals?status=approved")
	w.photograph("invitation")
	w.open("/console/open-items")
	w.do(click("[data-action=collect]"))
	w.photograph("collect")

	w.open("/console/breaks")
	w.do(click("[data-action=confirm_break]"))
	w.follow(click("dialog[open] [type=submit]"))
	w.photograph("breaks-confirmed")
	w.follow(click("#breaks a"))
	w.photograph("break")

	w.open("/console/settlements")
	w.do(click("[data-action=close_day]"))
	w.follow(click("dialog[open] [type=submit]"))
	assert.Contains(t, w.text("#positions"), "신한은행", "the page reloads until the day is settled")
	w.photograph("settlement")

	maker, undo := s.desk(drive.Maker), s.misbook(s.NewCustomer(100))
	w.open(maker.verify().path)
	w.photograph("verification")
	undo()
	maker.verify()
	w.open("/console/verifications")
	w.photograph("verifications")

	w.do(inTheDark)
	w.open("/")
	w.photograph("dark")
	w.do(chromedp.EmulateViewport(420, 800))
	w.open("/console/transfers/" + transfers["lost"])
	w.photograph("narrow")
}

func TestTheKeyboardAloneInABrowser(t *testing.T) {
	s := shared(t)
	payer, shop, w := s.NewCustomer(100), s.NewCustomer(0), s.window()
	first := payer.Pay(shop, 10).TransferID
	payer.Pay(shop, 20)
	w.signIn(s.Operators[drive.Support].Token)

	// chromedp types a key's character even when the page has stopped it, so the slash is rubbed out.
	w.follow(chromedp.KeyEvent("/\b" + shop.AccountNumber + "\r"))
	assert.Contains(t, w.text("#account"), "30 KRW")
	w.follow(chromedp.KeyEvent("jjkj\r"))
	assert.Equal(t, first, w.text(".heading .code"))
}

func TestAnApprovalWithNoScriptsInABrowser(t *testing.T) {
	s := shared(t)
	shop, w := s.NewCustomer(0), s.window(withoutScripts)
	row := `tr:has([value="` + s.adjust(shop, 70_000, "Goodwill") + `"]) `
	w.signIn(s.Operators[drive.Checker].Token)

	w.follow(click("#queue-approvals"))
	w.do(click(row + "[data-action=approve]"))
	w.photograph("dialogue")
	assert.Zero(t, shop.Account().LedgerBalance, "the first click only asks")
	w.follow(chromedp.DoubleClick(chromedp.CSS("dialog[open] [type=submit]")))
	assert.Contains(t, w.text("[role=status]"), "The request is approved")
	assert.EqualValues(t, 70_000, shop.Account().LedgerBalance)

	w.follow(click("header [method=post] button"))
	w.open("/console/approvals")
	assert.Equal(t, "Sign in", w.text("h1"))
}
