package iso20022

import (
	"cmp"
	"crypto/rand"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

const (
	recallMessage       = "camt.056.001.08"
	recallAnswerMessage = "camt.029.001.09"
)

// WriteRecall writes a camt.056.
func WriteRecall(r rail.Recall) []byte {
	return write(recallMessage, group("FIToFIPmtCxlReq",
		group("Assgnmt",
			leaf("Id", rand.Text()), leaf("Assgnr/"+bankPath, r.FromBank), leaf("Assgne/"+bankPath, r.ToBank),
			leaf("CreDtTm", clock.Now().UTC().Format(time.RFC3339)),
		),
		group("Undrlyg/TxInf",
			leaf("CxlId", r.ID),
			group("OrgnlGrpInf", leaf("OrgnlMsgId", r.Reference), leaf("OrgnlMsgNmId", paymentMessage)),
			leaf("OrgnlEndToEndId", r.EndToEndID), leaf("OrgnlTxId", r.Reference), leaf("OrgnlUETR", string(r.UETR)),
			amountElement("OrgnlIntrBkSttlmAmt", r.Amount, r.Currency),
			leaf("CxlRsnInf/Rsn/Cd", "CUST"),
		)))
}

// ReadRecallAnswer reads a camt.029. The outcome is Settled if the money will be returned, and
// Rejected if it will not. The schema requires only the status of the whole case, so an answer
// that names no payment is taken to be about the one that was recalled.
func ReadRecallAnswer(message []byte, about rail.PaymentName) (rail.Outcome, error) {
	const transaction = "CxlDtls/TxInfAndSts"
	r := read(message, recallAnswerMessage, "RsltnOfInvstgtn")
	r.one(transaction) // notes a fault if there are several
	r.checkOriginal(transaction, about)
	caseStatus, reasons := r.code("Sts/Conf"), r.codes(transaction+"/CxlStsRsnInf/Rsn/Cd")
	status := cmp.Or(r.code(transaction+"/TxCxlSts"), caseStatus)
	if status == "" && len(r.one("Sts").Children) == 0 {
		r.fail("Sts", "or TxCxlSts is required")
	}
	accepted := func(status string) bool { return status == "ACCR" || status == "CNCL" }
	switch {
	case r.err != nil:
		return rail.Outcome{}, r.err
	case accepted(status) && caseStatus != "RJCR":
		return rail.Outcome{Kind: rail.Settled}, nil
	// "Already returned" and "passed to the next agent" refuse nothing: the money may be on its way.
	case status == "RJCR" && !accepted(caseStatus) && !slices.Contains(reasons, "ARDT") && !slices.Contains(reasons, "PTNA"):
		return rail.Outcome{Kind: rail.Rejected, Code: append(reasons, "")[0]}, nil
	}
	return rail.Outcome{Kind: rail.Unknown, Code: rail.Pending}, nil
}
