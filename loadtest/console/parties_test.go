package console_test

import (
	"crypto/rand"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAnAccountsRowsNameBothPartiesAndTheWayThatMoneyWent(t *testing.T) {
	s := shared(t)
	holder, shop := s.named("홍길동", 10_000), s.named("김가게", 0)
	paid, tooMuch, abroad := send(holder, shop.Destination(), 1200, ""), send(holder, shop.Destination(), 90_000, ""), send(holder, otherBank("088", "6789"), 50, "")
	s.becomes(abroad, "POSTED")
	salary := s.TakeCredit(sandboxclient.NetworkCredit{AccountNumber: holder.AccountNumber, Amount: 3000, Reference: rand.Text(), SenderName: "한빛상사"})
	maker := s.desk(drive.Maker)

	shown := maker.get("/console/transfers?q=" + holder.AccountID)
	for transfer, want := range map[string]string{
		paid:    `홍길동 \d+김가게 \d+−1,200 KRW Money out`,
		tooMuch: `홍길동 \d+김가게 \d+90,000 KRW Did not go out`,
		abroad:  `홍길동 \d+Shinhan Bank 088 001123456789−50 KRW Money out`,
		salary:  `한빛상사 .*홍길동 \d+\+3,000 KRW Money in`,
	} {
		assert.Regexp(t, want, shown.rowsWith(transfer).Text())
	}
	assert.Contains(t, maker.get("/console/transfers?q="+shop.AccountID).rowsWith(paid).Text(), "+1,200 KRW Money in")
	assert.Regexp(t, `홍\*동 \*+\d{4}신한은행 088 \*+6789−50원 출금`,
		s.desk(drive.Support).withHeader("Accept-Language", "ko").get("/console/transfers?q="+holder.AccountID).rowsWith(abroad).Text())
}

func TestARequestNamesItsPartiesAndItsOperators(t *testing.T) {
	s := shared(t)
	payer, shop, checker := s.named("홍길동", 1000), s.named("김가게", 0), s.desk(drive.Checker)
	path := "/console/transfers/" + payer.Pay(shop, 300).TransferID
	payment, back := "홍길동 ("+payer.AccountNumber+")", "김가게 ("+shop.AccountNumber+")"
	assert.Equal(t, "300 KRW "+payment+" → "+back, checker.get(path).text(`[action$="/reverse"] .subject`))
	s.desk(drive.Maker).press(path, "reverse", "reason", "Sent twice")
	assert.Regexp(t, `^Reversal · 300 KRW \Q`+back+" → "+payment+`\E .* Asked by maker: Sent twice$`, checker.get(path).text(`[action$="/approve"] .subject`))

	sheet := sheetIn(t, checker.get("/console/approvals.csv"))
	at := slices.IndexFunc(sheet, func(row []string) bool { return slices.Contains(row, back) })
	require.Positive(t, at)
	for heading, want := range map[string]string{
		"Age": `^\d+ (s|min)$`, "Since": `^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$`, "From": "^김가게", "To": "^홍길동", "Amount": "^300$", "Currency": "^KRW$", "Asked by": "^maker$",
	} {
		require.Contains(t, sheet[0], heading)
		assert.Regexp(t, want, sheet[at][slices.Index(sheet[0], heading)], heading)
	}

	checker.press(path, "approve")
	assert.Regexp(t, `Request a reversal Done maker.*Reverse Done checker`, s.desk(drive.Support).get(path).text("#timeline"))
}
