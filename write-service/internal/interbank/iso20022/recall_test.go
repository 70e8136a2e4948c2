package iso20022_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
)

func recallAnswer(status, reason string) string {
	if reason != "" {
		reason = `<CxlStsRsnInf><Rsn><Cd>` + reason + `</Cd></Rsn></CxlStsRsnInf>`
	}
	return `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.029.001.09"><RsltnOfInvstgtn><CxlDtls><TxInfAndSts>` +
		`<OrgnlTxId>` + reference + `</OrgnlTxId><TxCxlSts>` + status + `</TxCxlSts>` + reason + `</TxInfAndSts></CxlDtls></RsltnOfInvstgtn></Document>`
}

func withCaseStatus(status, answer string) string {
	return strings.Replace(answer, "<RsltnOfInvstgtn>", "<RsltnOfInvstgtn><Sts><Conf>"+status+"</Conf></Sts>", 1)
}

func TestTheAnswerToARecall(t *testing.T) {
	const bare = `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.029.001.09"><RsltnOfInvstgtn></RsltnOfInvstgtn></Document>`
	for message, want := range map[string]rail.Outcome{
		withCaseStatus("CNCL", bare):                               {Kind: rail.Settled},
		withCaseStatus("RJCR", bare):                               {Kind: rail.Rejected},
		withCaseStatus("PDCR", bare):                               {Kind: rail.Unknown, Code: rail.Pending},
		withCaseStatus("RJCR", recallAnswer("", "ARDT")):           {Kind: rail.Unknown, Code: rail.Pending},
		withCaseStatus("CNCL", recallAnswer("RJCR", "CUST")):       {Kind: rail.Unknown, Code: rail.Pending},
		strings.Replace(recallAnswer("ACCR", ""), txID, byUETR, 1): {Kind: rail.Settled},

		recallAnswer("ACCR", ""):     {Kind: rail.Settled},
		recallAnswer("PDCR", ""):     {Kind: rail.Unknown, Code: rail.Pending},
		recallAnswer("RJCR", "ARDT"): {Kind: rail.Unknown, Code: rail.Pending},
		recallAnswer("RJCR", "CUST"): {Kind: rail.Rejected, Code: "CUST"},
		recallAnswer("RJCR", ""):     {Kind: rail.Rejected},
	} {
		got, err := iso20022.ReadRecallAnswer([]byte(message), name)
		require.NoError(t, err)
		assert.Equal(t, want, got, message)
	}
	for _, message := range []string{bare, recallAnswer("", ""), rejected("CUST"), strings.Replace(recallAnswer("RJCR", ""), "_1<", "_2<", 1)} {
		_, err := iso20022.ReadRecallAnswer([]byte(message), name)
		assert.Error(t, err, message)
	}
}
