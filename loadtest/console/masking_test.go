package console_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const plantedName, plantedNumber = "제갈공명", "3333019876543"

// plant puts a name and an account's number in every text that a customer, another bank or an operator can write.
// It returns the customer, and the ids of what it made.
func (s scene) plant() (payer *drive.Customer, ids []string) {
	t, ctx, maker := s.t, s.t.Context(), s.desk(drive.Maker)
	text := plantedName + " " + plantedNumber
	payer, shop := s.named(plantedName, 100_000), s.named(plantedName, 0)
	request := payer.Request(shop.Destination(), 100)
	request.Memo = text
	paid := drive.TransferIn(payer.Send(text, request)).TransferID
	abroad := writeclient.Destination{BankCode: "088", AccountNumber: plantedNumber}
	sent, reviewed := send(payer, abroad, 200, text), send(s.suspect(payer), abroad, 300, text)
	batch := s.suspect(payer).StartBatch(writeclient.BatchItem{Destination: shop.Destination(), Amount: 1, Memo: text}, drive.Line(abroad, 1))
	payer.OpenPot(text)
	rent := payer.Order(shop.Destination(), 1, time.Hour, "FREQ=MONTHLY")
	rent.Memo = text
	order, orderAbroad := payer.SendOrder(text, rent, "").JSON201.StandingOrderID, payer.PlaceOrder(payer.Order(abroad, 1, time.Hour, ""))
	s.becomes(sent, "POSTED")
	credit := s.TakeCredit(sandboxclient.NetworkCredit{
		AccountNumber: payer.AccountNumber, Amount: 400, Reference: rand.Text()[:6] + "-" + payer.AccountNumber, SenderName: plantedName, Memo: text,
	})

	posting := drive.Posting(text, drive.Described(drive.Debit(payer.AccountID, 1), text), drive.Credit(shop.AccountID, 1))
	posting.Metadata = map[string]string{text: text}
	posted := drive.Post(t, s.Bookkeeper(), posting).TransactionID

	deposit := drive.HoldOf(payer.AccountID, 1)
	deposit.Description = text
	held := drive.PlaceHold(t, s.Bookkeeper(), deposit).HoldID

	claim := drive.Must(payer.Write().OpenClaimWithResponse(ctx, paid, writeclient.NewClaim{Reason: text}))(t).JSON201.ClaimID
	press := func(path, action string, fields ...string) {
		require.Equal(t, http.StatusOK, maker.press("/console/"+path, action, fields...).status, action)
	}
	press("transfers/"+paid, "attach_evidence", "note", text)
	press("transfers/"+paid, "record_verdict", "verdict", "won", "decided_by", "recipient", "note", text)
	press("transfers/"+sent, "recall", "reason", text)
	press("transfers/"+credit, "send_back", "reason", text)
	_, public := drive.NewKey(t)
	device := drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(ctx, payer.CustomerID, opsclient.NewDevice{PublicKeyPem: public, Reason: text, Label: text}))(t).JSON202
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, device.ApprovalID)))
	press("customers/"+payer.CustomerID, "amend_customer", "external_id", plantedNumber+rand.Text()[:8])
	refused := sandboxclient.NetworkCredit{AccountNumber: payer.AccountNumber, Amount: 500, Reference: rand.Text(), SenderName: plantedName, Memo: text}
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).FreezeAccountWithResponse(ctx, payer.AccountID)))
	drive.Must(s.SendCredit(ctx, refused))(t)

	file := fmt.Sprintf("거래일자,참조번호,금액,적요\n%[1]s,%[2]s %[3]s,77,%[4]s\n%[1]s,,78,%[4]s\n", today(), plantedName, rand.Text()[:6], text)
	stored := drive.Must(s.Ops(drive.Maker).UploadStatementWithBodyWithResponse(ctx,
		&opsclient.UploadStatementParams{Route: "primary", FileName: new(text + ".csv")}, "text/csv", strings.NewReader(file)))(t)
	require.NotNil(t, stored.JSON201, "%s", stored.Body)
	statement := stored.JSON201.StatementID
	difference := drive.Must(s.Ops(drive.Maker).ListStatementLinesWithResponse(ctx, statement, nil))(t).JSON200.Items[0].BreakID
	press("breaks/"+difference, "confirm_break", "cause", "other", "note", text)
	press("statements/"+statement, "withdraw", "reason", text)

	return payer, []string{
		payer.CustomerID, payer.AccountID, posted, held, paid, sent, reviewed, batch, order, orderAbroad, credit, claim, s.adjust(payer, 1, text), device.ApprovalID, statement, difference,
		"rev_" + strings.TrimPrefix(reviewed, "trf_"), today(), "primary",
	}
}

// apiPaths returns each path that the operator API can be asked for, once with each of some ids in it.
func apiPaths(t *testing.T, ids []string) (paths []string) {
	document := drive.Must(os.ReadFile(filepath.Join(testbed.Root(), "contracts", "openapi", "ops.yaml")))(t)
	for _, found := range regexp.MustCompile(`(?m)^  (/ops/v1/\S+):$`).FindAllSubmatch(document, -1) {
		path := strings.NewReplacer("{currency}", "KRW", "{name}", "held").Replace(string(found[1]))
		if !strings.Contains(path, "{") {
			paths = append(paths, path)
			continue
		}
		for _, id := range ids {
			paths = append(paths, regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, id))
		}
	}
	return paths
}

func TestSupportFindsNoNameInAnyText(t *testing.T) {
	testbed.Slow(t)
	s := shared(t)
	payer, ids := s.plant()
	private := regexp.MustCompile("제갈|갈공|공명|" + plantedNumber + "|" + payer.AccountNumber)

	// read returns the pages and the API's replies that have something private, out of all that lead from the menu to what was planted.
	read := func(operator int) (leaks []string) {
		d := s.desk(operator)
		paths := append(apiPaths(t, ids), "/ops/v1/exports/transfers?q="+payer.AccountID, "/ops/v1/transfers?q="+payer.AccountID, "/console/transfers?q="+payer.AccountID, "/console/overview",
			"/ops/v1/customers?q="+payer.CustomerID, "/console/customers/"+payer.CustomerID)
		seen, api := map[string]bool{}, d.withHeader("Authorization", "Bearer "+s.Operators[operator].Token)
		for i := 0; i < len(paths); i++ {
			if seen[paths[i]] {
				continue
			}
			seen[paths[i]] = true
			shown := api.get(paths[i])
			if found := private.Find(shown.body); found != nil {
				leaks = append(leaks, paths[i]+" has "+string(found))
			}
			for _, link := range shown.Find(`a[href^="/console/"]:not(#language, [rel=next])`).EachIter() {
				href := link.AttrOr("href", "")
				if link.Is(`nav a, .tabs a, [href*=".csv"]`) || regexp.MustCompile(strings.Join(ids, "|")).MatchString(href) {
					paths = append(paths, href)
				}
			}
		}
		return leaks
	}

	assert.Empty(t, read(drive.Support))
	whole := strings.Join(read(drive.Maker), "\n")
	for _, place := range []string{"/ops/v1/claims/", "/ops/v1/breaks/", "/lines", "/console/statements/", "/console/approvals.csv", "/console/reviews.csv", "/console/transfers.csv", "/console/transactions/", "/console/holds/", "/console/holds.csv", "/console/standing-orders/", "/ops/v1/standing-orders/"} {
		assert.Contains(t, whole, place, "the same reading finds it for those who may see it")
	}
}
