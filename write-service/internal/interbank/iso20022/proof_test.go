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

const (
	txID       = `<OrgnlTxId>` + reference + `</OrgnlTxId>`
	byUETR     = `<OrgnlUETR>` + uetr + `</OrgnlUETR>`
	thePayment = `<OrgnlMsgId>` + reference + `</OrgnlMsgId><OrgnlMsgNmId>pacs.008.001.08</OrgnlMsgNmId>`
	theInquiry = `<OrgnlMsgId>2</OrgnlMsgId><OrgnlMsgNmId>pacs.028.001.03</OrgnlMsgNmId>`
)

func reportingOn(original, message string) string {
	return strings.Replace(message, txID, `<OrgnlGrpInf>`+original+`</OrgnlGrpInf>`+txID, 1)
}

func withGroup(inside, message string) string {
	return strings.Replace(message, `</GrpHdr>`, `</GrpHdr><OrgnlGrpInfAndSts>`+inside+`</OrgnlGrpInfAndSts>`, 1)
}

func onlyGroup(original, groupStatus, reason string) string {
	inside := original + `<GrpSts>` + groupStatus + `</GrpSts><StsRsnInf><Rsn><Cd>` + reason + `</Cd></Rsn></StsRsnInf>`
	return withGroup(inside, strings.Replace(status(""), `<TxInfAndSts>`+txID+`</TxInfAndSts>`, "", 1))
}

func TestAnAnswerThatMayNotBeAboutThePaymentProvesNothing(t *testing.T) {
	settled := status(`<TxSts>ACSC</TxSts>`)
	said := func(words string) rail.Outcome {
		return rail.Outcome{Kind: rail.Unknown, Code: rail.Inconclusive, Detail: words}
	}
	refused := rail.Outcome{Kind: rail.Rejected, Code: "AC04"}
	cases := []struct {
		message string
		want    rail.Outcome
	}{
		{rejected("FF01"), said("RJCT FF01")},
		{rejected("NARR"), said("RJCT NARR")},
		{rejected("AB05"), said("RJCT AB05")},
		{rejected("MS03"), said("RJCT MS03")},
		{rejected("ZZ99"), said("RJCT ZZ99")},
		{rejected(), said("RJCT")},
		{strings.ReplaceAll(rejected("AC04"), "Cd>", "Prtry>"), said("RJCT Prtry")},

		{rejected("AC04", "AM04"), refused},
		{rejected("AC04", "FF01"), said("RJCT AC04 FF01")},
		{rejected("AB05", "AG09"), said("RJCT AB05 AG09")},
		{rejected("TM01", "NARR"), said("RJCT TM01 NARR")},
		{rejected("AC04", "AG09"), rail.Outcome{Kind: rail.Unknown, Code: rail.NotFound}},

		{reportingOn(thePayment, rejected("AC04")), refused},
		{reportingOn(thePayment, rejected("FF01")), said("RJCT FF01")},
		{reportingOn(theInquiry, rejected("AC04")), said("RJCT AC04 (not about the payment)")},
		{reportingOn(theInquiry, rejected("NOOR")), said("RJCT NOOR (not about the payment)")},
		{reportingOn(theInquiry, settled), said("ACSC (not about the payment)")},
		{withGroup(theInquiry, rejected("TM01")), said("RJCT TM01 (not about the payment)")},

		{onlyGroup(thePayment, "RJCT", "AC04"), refused},
		{onlyGroup(thePayment, "PDNG", "AC04"), rail.Outcome{Kind: rail.Unknown, Code: rail.Pending}},
		{onlyGroup(thePayment, "RJCT", "FF01"), said("RJCT FF01")},
		{onlyGroup(theInquiry, "RJCT", "AC04"), said("RJCT AC04 (not about the payment)")},
		{withGroup(thePayment+`<GrpSts>ACTC</GrpSts>`, rejected("AC04")), refused},
		{withGroup(thePayment+`<GrpSts>RJCT</GrpSts>`, settled), said("ACSC (the group's status is RJCT)")},
		{withGroup(thePayment+`<GrpSts>ACSC</GrpSts>`, rejected("AC04")), said("RJCT AC04 (the group's status is ACSC)")},

		{strings.Replace(settled, txID, byUETR, 1), rail.Outcome{Kind: rail.Settled}},
	}
	for _, c := range cases {
		got, err := iso20022.ReadStatus([]byte(c.message), name)
		require.NoError(t, err, c.message)
		assert.Equal(t, c.want, got, c.message)
	}
	for _, message := range []string{
		strings.Replace(settled, txID, "", 1),
		strings.Replace(settled, txID, strings.Replace(byUETR, "97ed", "97ee", 1), 1),
		onlyGroup(strings.Replace(thePayment, "_1<", "_2<", 1), "RJCT", "AC04"),
	} {
		_, err := iso20022.ReadStatus([]byte(message), name)
		require.Error(t, err, message)
	}
	for _, c := range cases {
		testbed.ValidateISO20022(t, "pacs.002.001.10", []byte(c.message))
	}
}

func TestMoneyComingInIsNamedAsTheStandardAllows(t *testing.T) {
	const date = `<IntrBkSttlmDt>2026-08-17</IntrBkSttlmDt>`
	whole := string(iso20022.WritePayment(payment("")))
	edited := func(pairs ...string) []byte { return []byte(strings.NewReplacer(pairs...).Replace(whole)) }
	onlyUETR := edited(`<TxId>`+reference+`</TxId>`, "", date, "", "<SttlmInf>", `<IntrBkSttlmDt>2026-08-18+09:00</IntrBkSttlmDt><SttlmInf>`)

	credit, err := iso20022.ReadPayment(onlyUETR)
	require.NoError(t, err)
	assert.Equal(t, rail.PaymentName{UETR: uetr}, credit.PaymentName)
	assert.Equal(t, "2026-08-18", credit.SettlementDate)

	returnByUETR := []byte(strings.NewReplacer("OrgnlTxId", "OrgnlUETR", reference, uetr).Replace(aReturn))
	back, err := iso20022.ReadReturn(returnByUETR)
	require.NoError(t, err)
	assert.Equal(t, rail.PaymentName{UETR: uetr}, back.PaymentName)

	for complaint, message := range map[string][]byte{
		"PmtId/TxId or PmtId/UETR is required": edited(`<TxId>`+reference+`</TxId>`, "", `<UETR>`+uetr+`</UETR>`, ""),
		"PmtId/UETR must be a version 4 UUID":  edited(uetr, "00000000-0000-0000-0000-000000000000"),
		"IntrBkSttlmDt must be a date":         edited("2026-08-17", "17/08/2026"),
	} {
		_, err := iso20022.ReadPayment(message)
		require.ErrorContains(t, err, complaint)
	}
	testbed.ValidateISO20022(t, "pacs.008.001.08", onlyUETR)
	testbed.ValidateISO20022(t, "pacs.004.001.09", returnByUETR)
	testbed.ValidateISO20022(t, "pacs.002.001.10", iso20022.WriteStatus(credit.PaymentName, ""))
}
