package iso20022_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
)

func TestASendBackAndItsInquiryPassTheirOfficialSchemas(t *testing.T) {
	p := payment("")
	for _, original := range []rail.PaymentName{{Reference: `<"A&B">`}, {UETR: uetr}, {Reference: "C-1", UETR: uetr}} {
		message := iso20022.WriteSendBack(rail.SendBack{
			ID: reference, EndToEndID: p.EndToEndID, Original: original, SettlementDate: "2026-08-14",
			FromBank: "097", ToBank: "088", Amount: p.Amount, Currency: p.Currency, Reason: "MS03", SendBy: p.SendBy,
		})
		read, err := iso20022.ReadReturn(message)
		require.NoError(t, err)
		assert.Equal(t, rail.Return{ID: reference, PaymentName: original, Amount: p.Amount, Currency: p.Currency, Reason: "MS03"}, read)
		testbed.ValidateISO20022(t, "pacs.004.001.09", message)
	}
	testbed.ValidateISO20022(t, "pacs.028.001.03", iso20022.WriteInquiry(rail.Inquiry{PaymentName: rail.PaymentName{Reference: reference}, OfSendBack: true}))
}

func TestOnlyTheStatusOfTheReturnItselfDecidesASendBack(t *testing.T) {
	read := func(message string) string {
		outcome, err := iso20022.ReadSendBackStatus([]byte(message), rail.PaymentName{Reference: reference})
		if err != nil {
			return "unreadable"
		}
		return strings.TrimSpace(string(outcome.Kind) + " " + outcome.Code)
	}
	settled := status(`<TxSts>ACSC</TxSts>`)
	about := func(kind string) string {
		return strings.Replace(settled, "<OrgnlTxId>", `<OrgnlGrpInf><OrgnlMsgId>1</OrgnlMsgId><OrgnlMsgNmId>`+kind+`</OrgnlMsgNmId></OrgnlGrpInf><OrgnlTxId>`, 1)
	}
	assert.Equal(t, "settled", read(settled))
	assert.Equal(t, "settled", read(about("pacs.004.001.09")))
	assert.Equal(t, "rejected AC04", read(rejected("AC04")))
	assert.Equal(t, "unknown inconclusive", read(about("pacs.008.001.08")), "the credit settled, which says nothing of its return")
	assert.Equal(t, "unknown inconclusive", read(rejected("ARDT")), "already returned, perhaps by this very message")
	assert.Equal(t, "unreadable", read(strings.Replace(settled, reference, "C-1", 1)))
}
