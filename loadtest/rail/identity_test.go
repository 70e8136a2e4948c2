package rail_test

import (
	"crypto/rand"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// settling gives a credit the settlement date that is some days from today in Seoul.
func settling(days int, message string) string {
	date := time.Now().UTC().Add(9*time.Hour).AddDate(0, 0, days).Format(time.DateOnly)
	return strings.Replace(message, "<DbtrAgt>", "<IntrBkSttlmDt>"+date+"</IntrBkSttlmDt><DbtrAgt>", 1)
}

func withUETR(uetr, message string) string {
	return strings.Replace(message, "</PmtId>", "<UETR>"+uetr+"</UETR></PmtId>", 1)
}

func withoutTxID(message string) string {
	return regexp.MustCompile(`<TxId>.*</TxId>`).ReplaceAllString(message, "")
}

func TestACreditIsKnownByItsUETROrElseByItsBankReferenceAndDate(t *testing.T) {
	s := shared(t)
	testbed.AwaitNewDay(time.Minute)
	more := func(message string) string { return strings.Replace(message, ">500<", ">700<", 1) }
	type step struct {
		message, answer string
		balance         int64
	}
	const taken, duplicate = "200 ACSC", "200 RJCT AM05"
	for name, story := range map[string]func(plain, first, second string) []step{
		"one reference on several days": func(plain, _, _ string) []step {
			return []step{
				{settling(-1, plain), taken, 500},
				{settling(0, plain), taken, 1000},
				{settling(1, more(plain)), taken, 1700},
				{settling(-1, plain), taken, 1700},
				{settling(0, plain), taken, 1700},
				{settling(0, more(plain)), duplicate, 1700},
			}
		},
		"only a UETR": func(plain, first, second string) []step {
			bare := withoutTxID(plain)
			return []step{
				{withUETR(first, bare), taken, 500},
				{withUETR(strings.ToUpper(first), bare), taken, 500},
				{withUETR(second, bare), taken, 1000},
				{withUETR(first, settling(1, plain)), taken, 1000},
				{withUETR(first, more(bare)), duplicate, 1000},
				{withUETR(first, strings.Replace(bare, ">088<", ">020<", 1)), duplicate, 1000},
			}
		},
		"one reference and date, and three UETRs": func(plain, first, second string) []step {
			dated := settling(0, plain)
			return []step{
				{withUETR(first, dated), taken, 500},
				{withUETR(second, dated), taken, 1000},
				{withUETR(uuid.NewString(), dated), taken, 1500},
				{withUETR(second, dated), taken, 1500},
				{dated, taken, 1500},
			}
		},
		// With neither a date nor a UETR, it is stored just as every credit once was.
		"after a credit with no date stored": func(plain, first, _ string) []step {
			return []step{
				{plain, taken, 500},
				{settling(0, plain), taken, 500},
				{settling(-1, plain), taken, 500},
				{withUETR(first, settling(0, plain)), taken, 500},
				{settling(0, more(plain)), duplicate, 500},
				{settling(1, plain), duplicate, 500},
				{settling(1, more(plain)), taken, 1200},
				{settling(1, more(plain)), taken, 1200},
				{settling(30, plain), taken, 1700},
				{plain, taken, 1700},
			}
		},
	} {
		customer := s.NewCustomer(0)
		for i, step := range story(credit(rand.Text(), customer.AccountNumber), uuid.NewString(), uuid.NewString()) {
			assert.Equal(t, step.answer, s.post("primary", "credits", step.message), "%s, step %d", name, i+1)
			assert.Equal(t, step.balance, customer.Account().LedgerBalance, "%s, step %d", name, i+1)
		}
	}

	customer, uetr := s.NewCustomer(0), uuid.NewString()
	var gateways sync.WaitGroup
	for range 20 {
		gateways.Go(func() {
			assert.Equal(t, taken, s.post("primary", "credits", withUETR(uetr, credit(rand.Text(), customer.AccountNumber))))
		})
	}
	gateways.Wait()
	assert.EqualValues(t, 500, customer.Account().LedgerBalance, "one UETR, under whichever references")
	s.CheckBooks()
}

func TestARefusedInquiryFreesNoMoney(t *testing.T) {
	s := shared(t)
	sent := s.send("089", "0011") // it settles, answers 500, and refuses every inquiry

	sent.ends("UNKNOWN inconclusive", "primary 1/1")

	drive.Eventually(t, func(c *assert.CollectT) {
		var said []any
		for _, item := range sent.timeline() {
			said = append(said, item.AdditionalProperties["said"])
		}
		assert.Subset(c, said, []any{"RJCT FF01", "RJCT NARR", "RJCT AB05", "RJCT AG09 (not about the payment)"})
	})
	sent.ends("UNKNOWN inconclusive", "primary 1/1")
	sent.request.Amount = 1000
	require.Equal(t, "422 insufficient_funds", drive.Outcome(sent.from.Send("again", sent.request)))
}
