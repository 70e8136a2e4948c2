package console_test

import (
	"crypto/rand"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// search types in the box that every page has.
func (d desk) search(text string) page {
	d.t.Helper()
	return d.get("/console/search?q=" + url.QueryEscape(text))
}

var printedIdentifier = regexp.MustCompile(`\b[a-z]{3}_[0-9a-z]{13,26}(…|_\w+)?|\b097 \d{12}\b`)

func TestTheSearchFindsEveryIdentifierThatAPagePrints(t *testing.T) {
	testbed.Slow(t)
	s, ctx := shared(t), t.Context()
	payer, shop, d := s.named("홍길동", 100_000), s.NewCustomer(0), s.desk(drive.Checker)
	paid, abroad := payer.Pay(shop, 10).TransferID, send(payer, otherBank("088", "6789"), 10, "")
	s.becomes(abroad, "POSTED")
	reviewed := send(s.suspect(payer), shop.Destination(), 1, "")
	claim := drive.Must(payer.Write().OpenClaimWithResponse(ctx, paid, writeclient.NewClaim{Reason: "Wrong account"}))(t).JSON201.ClaimID
	granted := drive.Must(payer.Write().GrantDelegationWithResponse(ctx, payer.AccountID, nil, writeclient.Terms{CustomerID: shop.CustomerID, Access: "view"}))(t).JSON201
	request, stray := s.adjust(payer, 5, "Goodwill"), rand.Text()+"-X"
	statement := drive.Must(s.Ops(drive.Maker).UploadStatementWithBodyWithResponse(ctx, &opsclient.UploadStatementParams{Route: "primary"},
		"text/csv", strings.NewReader(statementHeadings+statementLine(stray, 4321))))(t).JSON201.StatementID
	d.send(d.formIn(d.get("/console/verifications"), "verify", ""))

	customer, transfer := "/console/customers/"+payer.CustomerID, "/console/transfers/"
	for text, path := range map[string]string{
		payer.CustomerID: customer, payer.DeviceID: customer, granted.DelegationID: customer, "\u200e" + strings.ToUpper(paid) + " ": transfer + paid,
		claim: transfer + paid, "rev" + reviewed[3:]: transfer + reviewed, s.transfer(drive.Maker, paid).Entries[0].TransactionID: transfer + paid,
		s.transfer(drive.Maker, abroad).Attempts[0].Reference: transfer + abroad, s.transfer(drive.Maker, abroad).IdempotencyKey: transfer + abroad,
		request: "/console/approvals/" + request, statement: "/console/statements/" + statement,
	} {
		assert.Equal(t, path, d.search(text).path, text)
	}
	assert.Contains(t, d.search(stray).path, "/console/breaks/brk_")
	colleague := s.NewOperator(opsclient.RoleSupport)
	assert.Contains(t, d.search(colleague.OperatorID).text("main"), colleague.Name)
	assert.NotEmpty(t, d.search("funding-KRW").Find("#transfers tbody tr").Nodes)
	for _, path := range []string{transfer + paid, "/console/transfers?q=" + shop.AccountID} {
		assert.Equal(t, customer, d.get(d.get(path).Find(`main a:contains("홍길동")`).AttrOr("href", "")).path, path)
	}
	number := payer.AccountNumber
	for _, text := range []string{"097 " + number, number[:3] + "-" + number[3:], "원장은행 " + number, "홍길동 097 " + number + " Wonjang Bank"} {
		assert.Equal(t, customer, d.search(text).Find("#account a").AttrOr("href", ""), text)
		assert.Equal(t, customer, d.get("/console/transfers?q="+url.QueryEscape(text)).Find("#account a").AttrOr("href", ""), text)
	}
	for _, text := range []string{"088 " + number, "Shinhan Bank " + number, "trf_0000000000000…", "xyz_0000000000000"} {
		assert.Contains(t, d.search(text).text(".empty"), "No customer, account, transfer or id matches", text)
	}

	paths := []string{customer, transfer + paid, transfer + abroad, transfer + reviewed, "/console/statements/" + statement, d.search(stray).path}
	for _, link := range d.get("/").Find("nav a").EachIter() {
		paths = append(paths, link.AttrOr("href", ""))
	}
	seen, kinds := map[string]bool{}, map[string]int{}
	for _, path := range paths {
		html := drive.Must(d.get(path).Find("main").Html())(t)
		onPage := map[string]int{}
		for _, printed := range printedIdentifier.FindAllString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(html, " "), -1) {
			form := printed[:3] + strings.Repeat(".", len(printed))
			if onPage[form]++; seen[printed] || onPage[form] > 2 { // two of each form will do for a page
				continue
			}
			seen[printed] = true
			kinds[printed[:3]]++
			found := d.search(printed)
			assert.Equal(t, 200, found.status, "%s on %s", printed, path)
			assert.NotEqual(t, "/console/search", found.path, "%s on %s", printed, path)
		}
	}
	for _, kind := range []string{"097", "brk", "cus", "dev", "dlg", "pay", "ses", "stm", "trf", "vrf"} {
		assert.Positive(t, kinds[kind], "no page printed a %s", kind)
	}
}

func TestSupportSeesACustomerMaskedAndIsToldWhoCanAct(t *testing.T) {
	s, name := shared(t), rand.Text()
	caller, agent := s.named(name, 1000), s.desk(drive.Support)
	delay(caller, otherBank("088", "6789"), 10)

	shown := agent.search(name)

	require.Equal(t, "/console/customers/"+caller.CustomerID, shown.path)
	assert.Empty(t, shown.actions(""))
	assert.Contains(t, shown.text("#ask-them"), s.Operators[drive.Maker].Name)
	assert.Equal(t, 1, shown.Find("#waiting tbody tr").Length())
	assert.NotRegexp(t, name+"|"+caller.AccountNumber+"|00112345", string(shown.body))
	assert.Equal(t, "/console/search", agent.search(name[:25]).path)
	assert.Equal(t, shown.path, s.desk(drive.Maker).search(name[:25]).path)
}
