package iso20022

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/rail"
)

const (
	recallMessage       = "camt.056.001.08"
	recallAnswerMessage = "camt.029.001.09"
)

// WriteRecall implements rail.Format.
func (Format) WriteRecall(r rail.Recall) []byte {
	return write(recallMessage, group("FIToFIPmtCxlReq",
		group("Assgnmt",
			leaf("Id", rand.Text()), leaf("Assgnr/"+bankPath, r.FromBank), leaf("Assgne/"+bankPath, r.ToBank),
			leaf("CreDtTm", time.Now().UTC().Format(time.RFC3339)),
		),
		group("Undrlyg/TxInf",
			leaf("CxlId", r.ID),
			group("OrgnlGrpInf", leaf("OrgnlMsgId", r.Reference), leaf("OrgnlMsgNmId", paymentMessage)),
			leaf("OrgnlEndToEndId", r.EndToEndID), leaf("OrgnlTxId", r.Reference),
			amountElement("OrgnlIntrBkSttlmAmt", r.Amount, r.Currency),
			leaf("CxlRsnInf/Rsn/Cd", "CUST"),
		)))
}

// ReadRecallAnswer implements rail.Format.
func (Format) ReadRecallAnswer(message []byte, reference string) (rail.Outcome, error) {
	r := read(message, recallAnswerMessage, "RsltnOfInvstgtn/CxlDtls/TxInfAndSts")
	if r.required("OrgnlTxId", maxID) != reference {
		r.fail("OrgnlTxId", "is not the reference that was asked about")
	}
	status, reasons := r.required("TxCxlSts", maxCode), r.codes("CxlStsRsnInf/Rsn/Cd")
	switch {
	case r.err != nil:
		return rail.Outcome{}, r.err
	case status == "ACCR":
		return rail.Outcome{Kind: rail.Settled}, nil
	// "Already returned" refuses nothing: the money is on its way.
	case status == "RJCR" && !slices.Contains(reasons, "ARDT"):
		return rail.Outcome{Kind: rail.Rejected, Code: append(reasons, "")[0]}, nil
	}
	return rail.Outcome{Kind: rail.Unknown, Code: rail.Pending}, nil
}
