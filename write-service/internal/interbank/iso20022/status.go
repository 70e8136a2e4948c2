package iso20022

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// maxQuotedReasons is how many reasons of an inconclusive answer are kept for the operator.
const maxQuotedReasons = 8

// WriteInquiry writes a pacs.028.
func WriteInquiry(about rail.Inquiry) []byte {
	original := paymentMessage
	if about.OfSendBack {
		original = returnMessage
	}
	return write(inquiryMessage, group("FIToFIPmtStsReq", groupHeader(rand.Text()),
		group("TxInf",
			group("OrgnlGrpInf", leaf("OrgnlMsgId", about.Reference), leaf("OrgnlMsgNmId", original)),
			leaf("OrgnlEndToEndId", about.EndToEndID), leaf("OrgnlTxId", about.Reference), leaf("OrgnlUETR", string(about.UETR)),
		)))
}

// WriteStatus writes the pacs.002 that accepts or refuses an incoming payment or a return.
func WriteStatus(about rail.PaymentName, refusal rail.Refusal) []byte {
	status := "ACSC"
	if refusal != "" {
		status = "RJCT"
	}
	return write(statusMessage, group("FIToFIPmtStsRpt", groupHeader(rand.Text()),
		group("TxInfAndSts",
			leaf("OrgnlTxId", about.Reference), leaf("OrgnlUETR", string(about.UETR)),
			leaf("TxSts", status), leaf("StsRsnInf/Rsn/Cd", string(refusal)),
		)))
}

// ReadStatus reads the pacs.002 that answers a payment or an inquiry. Its outcome is never NotSent.
// Every element of a pacs.002 is optional, so a valid one may say nothing. That is an error here.
func ReadStatus(message []byte, about rail.PaymentName) (rail.Outcome, error) {
	return readStatus(message, about, "pacs.008")
}

// ReadSendBackStatus is ReadStatus for a return that this bank has sent. The answer has to name the
// return itself, since the status of the original payment says nothing of whether its money went back.
func ReadSendBackStatus(message []byte, about rail.PaymentName) (rail.Outcome, error) {
	return readStatus(message, about, "pacs.004")
}

func readStatus(message []byte, about rail.PaymentName, originalKind string) (rail.Outcome, error) {
	const transaction, originalGroup = "TxInfAndSts", "OrgnlGrpInfAndSts"
	r := read(message, statusMessage, "FIToFIPmtStsRpt")
	r.one(transaction) // notes a fault if there are several
	r.one(originalGroup)
	s := statusReport{
		namesPayment: r.checkOriginal(transaction, about),
		status:       r.code(transaction + "/TxSts"),
		groupStatus:  r.code(originalGroup + "/GrpSts"),
		reasons:      append(r.reasons(transaction), r.reasons(originalGroup)...),
	}
	for _, original := range []string{transaction + "/OrgnlGrpInf", originalGroup} {
		kind := strings.ToLower(r.optional(original+"/OrgnlMsgNmId", maxID))
		s.aboutAnotherMessage = s.aboutAnotherMessage || kind != "" && !strings.HasPrefix(kind, originalKind)
		// A payment is the only transaction of its message, and the message's id is the payment's reference.
		s.namesPayment = s.namesPayment || r.optional(original+"/OrgnlMsgId", maxID) == about.Reference && about.Reference != ""
	}
	switch {
	case s.status == "" && s.groupStatus == "":
		r.fail("TxSts", "is required")
	case !s.namesPayment && !s.aboutAnotherMessage:
		r.fail("OrgnlTxId", "or OrgnlUETR is required")
	}
	if r.err != nil {
		return rail.Outcome{}, r.err
	}
	return s.outcome(), nil
}

// statusReport is what a pacs.002 says.
type statusReport struct {
	namesPayment        bool
	aboutAnotherMessage bool // it gives the status of something else, such as the inquiry
	status, groupStatus string
	reasons             []string
}

func (s statusReport) outcome() rail.Outcome {
	settled := func(status string) bool { return status == "ACSC" || status == "ACCC" }
	switch status := cmp.Or(s.status, s.groupStatus); {
	case s.aboutAnotherMessage:
		return s.inconclusive("(not about the payment)")
	case s.groupStatus == "RJCT" && status != "RJCT", settled(s.groupStatus) && status == "RJCT":
		return s.inconclusive("(the group's status is " + s.groupStatus + ")")
	case settled(status):
		return rail.Outcome{Kind: rail.Settled}
	case status != "RJCT":
		return rail.Outcome{Kind: rail.Unknown, Code: rail.Pending}
	}
	if outcome, conclusive := outcomeOfRejection(s.reasons); conclusive {
		return outcome
	}
	return s.inconclusive()
}

func (s statusReport) inconclusive(remark ...string) rail.Outcome {
	detail := slices.Concat([]string{cmp.Or(s.status, s.groupStatus)}, s.reasons[:min(len(s.reasons), maxQuotedReasons)], remark)
	return rail.Outcome{Kind: rail.Unknown, Code: rail.Inconclusive, Detail: strings.Join(detail, " ")}
}
