package rail_test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

var answerParts = regexp.MustCompile(`<(?:TxSts|Cd)>(\w+)<|"code":"(\w+)"`)

// asGateway posts a message as docs/integrate/gateway.md says, and sums the answer up: "200 RJCT AC01".
func (s scene) asGateway(route, resource, secret, message string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(resource + "\n" + message))
	request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost,
		fmt.Sprintf("http://%s/network/v1/routes/%s/%s", s.Addresses.Network, route, resource), strings.NewReader(message))
	request.Header.Set("Wonjang-Signature", fmt.Sprintf("%x", mac.Sum(nil)))
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err.Error()
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	answer := fmt.Sprint(reply.StatusCode)
	for _, part := range answerParts.FindAllStringSubmatch(string(body), -1) {
		answer = words(answer, part[1], part[2])
	}
	return answer
}

func (s scene) post(route, resource, message string) string {
	return s.asGateway(route, resource, s.RouteSecret(route), message)
}

func credit(reference, accountNumber string) string {
	return `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.008.001.08"><FIToFICstmrCdtTrf><CdtTrfTxInf>
		<PmtId><TxId>` + reference + `</TxId></PmtId><IntrBkSttlmAmt Ccy="KRW">500</IntrBkSttlmAmt>
		<DbtrAgt><FinInstnId><ClrSysMmbId><MmbId>088</MmbId></ClrSysMmbId></FinInstnId></DbtrAgt>
		<CdtrAgt><FinInstnId><ClrSysMmbId><MmbId>097</MmbId></ClrSysMmbId></FinInstnId></CdtrAgt>
		<CdtrAcct><Id><Othr><Id>` + accountNumber + `</Id></Othr></Id></CdtrAcct></CdtTrfTxInf></FIToFICstmrCdtTrf></Document>`
}

func returnOf(reference string, amount int) string {
	return fmt.Sprintf(`<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.004.001.09"><PmtRtr><TxInf><RtrId>%s</RtrId>
		<OrgnlTxId>%s</OrgnlTxId><RtrdIntrBkSttlmAmt Ccy="KRW">%d</RtrdIntrBkSttlmAmt></TxInf></PmtRtr></Document>`, rand.Text(), reference, amount)
}

func TestACreditFromTheSimulatorShowsInTheHistory(t *testing.T) {
	s := shared(t)
	customer := s.NewCustomer(0)
	paid := sandboxclient.NetworkCredit{AccountNumber: customer.AccountNumber, Amount: 700, Reference: rand.Text(), SenderName: "보내는 <분>", Memo: "용돈 & 🍜"}

	for range 2 {
		assert.Equal(t, "ACSC", drive.Must(s.SendCredit(t.Context(), paid))(t).Status)
	}

	assert.EqualValues(t, 700, customer.Balance(customer.Account().Version).AvailableBalance)
	entries := drive.Must(customer.Read().ListTransactionsWithResponse(t.Context(), customer.AccountID, nil))(t).JSON200.Items
	require.Len(t, entries, 1)
	assert.Equal(t, []string{"credit", paid.Memo, paid.SenderName, "088"},
		[]string{string(entries[0].Direction), entries[0].Memo, entries[0].Counterparty.Name, entries[0].Counterparty.BankCode})
	assert.Zero(t, customer.UsedToday())
}

func TestACreditIsAppliedOnceOnWhicheverRoute(t *testing.T) {
	s := shared(t)
	customer := s.NewCustomer(0)
	message := credit(rand.Text(), customer.AccountNumber)

	var gateways sync.WaitGroup
	for i := range 30 {
		gateways.Go(func() { assert.Equal(t, "200 ACSC", s.post([]string{"primary", "alternate"}[i%2], "credits", message)) })
	}
	gateways.Wait()

	assert.Equal(t, "200 RJCT AM05", s.post("primary", "credits", strings.Replace(message, ">500<", ">501<", 1)))
	assert.EqualValues(t, 500, customer.Account().LedgerBalance)
	assert.Equal(t, "200 ACSC", s.post("primary", "credits", strings.Replace(message, ">088<", ">020<", 1)), "banks do not share references")
	assert.EqualValues(t, 1000, customer.Account().LedgerBalance)
	s.CheckBooks()
}

func TestACreditThatCannotBeTakenIsRejectedWithItsReason(t *testing.T) {
	s := shared(t)
	open, closed, frozen, full := s.NewCustomer(0), s.NewCustomer(0), s.NewCustomer(0), s.NewCustomer(1<<53-1)
	ops := s.Ops(drive.Maker)
	drive.Must(ops.CloseAccountWithResponse(t.Context(), closed.AccountID))(t)
	drive.Must(ops.FreezeAccountWithResponse(t.Context(), frozen.AccountID))(t)
	toFrozen := credit(rand.Text(), frozen.AccountNumber)

	for message, reason := range map[string]string{
		credit(rand.Text(), "123"):                "AC01",
		credit(rand.Text(), "funding-KRW"):        "AC01",
		credit(rand.Text(), closed.AccountNumber): "AC04",
		toFrozen:                                "AC06",
		credit(rand.Text(), full.AccountNumber): "AM02",
		credit(rand.Text(), open.WithNewAccount("USD", 0).AccountNumber):              "AM03",
		strings.Replace(credit(rand.Text(), open.AccountNumber), "KRW", "USD", 1):     "AM03",
		strings.Replace(credit(rand.Text(), open.AccountNumber), ">097<", ">098<", 1): "RC01",
	} {
		assert.Equal(t, "200 RJCT "+reason, s.post("primary", "credits", message))
	}

	found := drive.Must(ops.SearchTransfersWithResponse(t.Context(), &opsclient.SearchTransfersParams{Q: &full.AccountID}))(t).JSON200.Items
	assert.Contains(t, found[0].Tell[0].En, "The account cannot hold that much.")

	// The sender was told no, and has given the money back to its customer.
	drive.Must(ops.UnfreezeAccountWithResponse(t.Context(), frozen.AccountID))(t)
	assert.Equal(t, "200 RJCT AC06", s.post("primary", "credits", toFrozen))
	assert.Zero(t, frozen.Account().LedgerBalance+open.Account().LedgerBalance)
}

func TestAnUnsignedOrMalformedMessageMovesNothing(t *testing.T) {
	s := shared(t)
	customer := s.NewCustomer(0)
	good := credit(rand.Text(), customer.AccountNumber)

	assert.Equal(t, "401 invalid_signature", s.asGateway("primary", "credits", "a guess", good))
	assert.Equal(t, "401 invalid_signature", s.asGateway("primary", "credits", s.RouteSecret("alternate"), good))
	assert.Equal(t, "401 invalid_signature", s.asGateway("nowhere", "credits", "", good))
	for _, resource := range []string{"credits", "returns"} {
		for _, bad := range []string{
			"", "{}", good[:200], good + good, `<!DOCTYPE d [<!ENTITY a "aaaa">]>` + good, strings.Repeat("<a>", 20_000),
			strings.Replace(good, ">500<", ">-500<", 1), strings.Replace(good, "<TxId>", "<TxId>&#0;", 1),
			strings.Replace(good, "</CdtTrfTxInf>", "</CdtTrfTxInf><CdtTrfTxInf/>", 1),
		} {
			assert.Equal(t, "400 invalid_request", s.post("primary", resource, bad), "%.100s", bad)
		}
		assert.Equal(t, "413 body_too_large", s.post("primary", resource, good+strings.Repeat(" ", 64<<10)))
	}

	assert.Zero(t, customer.Account().LedgerBalance)
	assert.Equal(t, "200 ACSC", s.post("primary", "credits", good))
}

func TestAReturnThatArrivesWhileUnknownIsAppliedOnce(t *testing.T) {
	s := shared(t)
	sent := s.send("089", "0008") // it settles, and every inquiry is denied
	reference := sent.becomes("UNKNOWN").Attempts[0].Reference

	assert.Equal(t, "200 RJCT NOOR", s.post("alternate", "returns", returnOf(reference, 300)))
	assert.Equal(t, "200 RJCT NOOR", s.post("primary", "returns", returnOf("pay_nothing_1", 300)))
	assert.Equal(t, "200 RJCT AM09", s.post("primary", "returns", returnOf(reference, 3000)))
	var gateways sync.WaitGroup
	for range 10 {
		gateways.Go(func() { assert.Equal(t, "200 ACSC", s.post("primary", "returns", returnOf(reference, 300))) })
	}
	gateways.Wait()

	sent.ends("REVERSED", "primary 1/1")
	entries := drive.Must(sent.from.Read().ListTransactionsWithResponse(t.Context(), sent.from.AccountID, nil))(t).JSON200.Items
	require.Len(t, entries, 3)
	assert.Equal(t, []string{"reversal", "payment", "089", "********0008"},
		[]string{entries[0].Kind, entries[1].Kind, entries[1].Counterparty.BankCode, entries[0].Counterparty.AccountNumber})
	assert.Equal(t, entries[0].PostedAt, entries[1].PostedAt, "POSTED and REVERSED commit together")
	s.CheckBooks()
}
