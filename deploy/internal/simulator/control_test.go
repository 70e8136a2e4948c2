package simulator

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/httpapi/routetest"
)

func TestCreditIsSentEveryTimeAndBookedOnce(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	credit := sandboxclient.NetworkCredit{AccountNumber: "100-200 3", Amount: 700, Reference: "c", Memo: "<점심> & 🍜", SenderName: "A & B"}
	for range 2 {
		assert.Equal(t, &sandboxclient.NetworkCreditResult{Reference: "c", Status: "ACSC"}, b.credit(credit).JSON200)
	}
	require.Len(t, b.deliveries(), 2)
	sent := b.deliveries()[1]
	assert.Equal(t, "/network/v1/routes/primary/credits", sent.path)
	for element, want := range map[string]string{
		"TxId": "c", "IntrBkSttlmAmt": "700", "CdtrAcct/Id/Othr/Id": "1002003", "Dbtr/Nm": "A & B", "Ustrd": credit.Memo,
		"DbtrAgt/FinInstnId/ClrSysMmbId/MmbId": "088", "CdtrAgt/FinInstnId/ClrSysMmbId/MmbId": "097",
	} {
		assert.Equal(t, want, textOf(sent.body, element), element)
	}

	credit.BankCode = "020"
	b.credit(credit)
	assert.Equal(t, &sandboxclient.NetworkCreditResult{Reference: "d", Status: "RJCT", Reason: "AC01"},
		b.credit(sandboxclient.NetworkCredit{AccountNumber: "404", Amount: 1, Reference: "d"}).JSON200)
	assert.Equal(t, "088 020", textOf(b.statement(Primary), "DbtrAgt/FinInstnId/ClrSysMmbId/MmbId"))
}

func TestDeliveriesAreResentUntilAnswered(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	b.setBankDown(true)
	assert.Equal(t, &sandboxclient.NetworkCreditResult{Reference: "c", Status: "PDNG"},
		b.credit(sandboxclient.NetworkCredit{AccountNumber: "1", Amount: 700, Reference: "c"}).JSON202)
	b.pay("088", "r", "0006")
	copies := map[delivery]int{}
	b.await(func() bool {
		clear(copies)
		resent := 0
		for _, d := range b.deliveries() {
			if copies[d]++; copies[d] == 2 {
				resent++
			}
		}
		return resent == 2
	})
	assert.Len(t, copies, 2, "each is resent unchanged")
	assert.Equal(t, "r r", textOf(b.statement(Primary), "Refs/TxId"))

	b.setBankDown(false)
	b.await(func() bool { return textOf(b.statement(Primary), "Refs/TxId") == "r r c" })
}

func TestBadInputNamesItsField(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	names := func(field string, p *sandboxclient.Problem, input string) {
		require.NotNil(t, p, input)
		assert.Equal(t, 400, p.Status, input)
		assert.Equal(t, &field, p.Field, input)
	}
	const good = `"account_number": "1", "amount": 1, "reference": "r"`
	for body, field := range map[string]string{
		`[]`:                              "body",
		`{"amount": 1, "reference": "r"}`: "account_number",

		`{"account_number": "x", "amount": 1, "reference": "r"}`:                               "account_number",
		`{"account_number": "1", "reference": "r"}`:                                            "amount",
		`{"account_number": "1", "amount": 1.5, "reference": "r"}`:                             "amount",
		`{"account_number": "1", "amount": 9007199254740992, "reference": "r"}`:                "amount",
		`{"account_number": "1", "amount": 1}`:                                                 "reference",
		`{"account_number": "1", "amount": 1, "reference": "a\u0001"}`:                         "reference",
		`{"account_number": "1", "amount": 1, "reference": "` + strings.Repeat("r", 36) + `"}`: "reference",

		`{` + good + `, "bank_code": "88"}`:                                 "bank_code",
		`{` + good + `, "bank_code": "097"}`:                                "bank_code",
		`{` + good + `, "memo": "a\u0000"}`:                                 "memo",
		`{` + good + `, "colour": "red"}`:                                   "colour",
		`{` + good + `, "sender_name": "` + strings.Repeat("n", 141) + `"}`: "sender_name",
	} {
		got, err := b.api.SendNetworkCreditWithBodyWithResponse(t.Context(), "application/json", strings.NewReader(body))
		require.NoError(t, err)
		names(field, got.ApplicationProblemJSONDefault, body)
	}
	assert.Empty(t, b.deliveries())

	for _, row := range [][3]string{{"999", "slow", "code"}, {"088", "fast", "mode"}, {"088", "", "mode"}} {
		got, err := b.api.SetBankModeWithResponse(t.Context(), row[0], sandboxclient.BankMode{Mode: row[1]})
		require.NoError(t, err)
		names(row[2], got.ApplicationProblemJSONDefault, row[1])
	}
	got, err := b.api.GetNetworkStatementWithResponse(t.Context(), &sandboxclient.GetNetworkStatementParams{Route: new("third")})
	require.NoError(t, err)
	names("route", got.ApplicationProblemJSONDefault, "third")
}

func TestControlNeedsItsToken(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	got := post(t.Context(), "http://"+b.config.Control+"/sandbox/network/credits", "", `{"account_number": "1", "amount": 1, "reference": "r"}`)
	assert.Equal(t, 403, got.status)
}

func TestStatementHasEachMovementOfItsRoute(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	b.pay("088", "paid", "1234")
	b.pay("088", "rejected", "0001")
	b.pay(Alternate, "elsewhere", "1234")
	b.credit(sandboxclient.NetworkCredit{AccountNumber: "1", Amount: 700, Reference: "credit"})
	b.pay("088", "back", "0006")
	b.await(func() bool { return b.payment("back").Returned })

	statement := b.statement("")
	for element, want := range map[string]string{
		"Refs/TxId":       "paid credit back back",
		"Refs/EndToEndId": "trf_paid credit trf_back trf_back",
		"Ntry/Amt":        "5000 700 5000 5000",
		"Ntry/CdtDbtInd":  "DBIT CRDT DBIT CRDT",
		"SubFmlyCd":       "DMCT DMCT DMCT RRTN",
		"Bal/Amt":         "0 4300",
		"Bal/CdtDbtInd":   "CRDT DBIT",
	} {
		assert.Equal(t, want, textOf(statement, element), element)
	}
	assert.Equal(t, "elsewhere", textOf(b.statement(Alternate), "Refs/TxId"))
}

func TestStatementDayBeginsAtMidnightInSeoul(t *testing.T) {
	t.Parallel()
	midnight := time.Date(2026, 3, 1, 15, 0, 0, 0, time.UTC)
	statement := string(writeStatement(Primary, []entry{
		{transfer: &transfer{Route: Primary, Reference: "yesterday", Amount: 30}, kind: paymentEntry, at: midnight.Add(-1)},
		{transfer: &transfer{Route: Primary, Reference: "today", Amount: 100}, kind: creditEntry, at: midnight},
		{transfer: &transfer{Route: Primary, Reference: "tomorrow", Amount: 5}, kind: creditEntry, at: midnight.AddDate(0, 0, 1)},
	}, midnight.Add(time.Hour), midnight.AddDate(0, 0, 2)))
	assert.Contains(t, textOf(statement, "ToDtTm"), "2026-03-03T00:00:00")
	assert.Equal(t, "today", textOf(statement, "Refs/TxId"))
	assert.Equal(t, "30 70", textOf(statement, "Bal/Amt"))
	assert.Equal(t, "DBIT CRDT", textOf(statement, "Bal/CdtDbtInd"))
	assert.Equal(t, "2026-03-02 2026-03-02", textOf(statement, "Bal/Dt/Dt"))
}

func TestTheControlAPIHasTheRoutesOfItsDocument(t *testing.T) {
	documented := slices.DeleteFunc(routetest.Documented(t, openapi.Sandbox), func(route string) bool {
		return !strings.Contains(route, " /sandbox/network/")
	})
	assert.Equal(t, documented, routetest.Registered(new(network).registerControl))
}
