package iso20022

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/rail"
)

// mostSaid bounds the codes of one answer that are kept.
const mostSaid = 8

// WriteInquiry implements rail.Format.
func (Format) WriteInquiry(about rail.Name, endToEndID string) []byte {
	return write(inquiryMessage, group("FIToFIPmtStsReq", header(rand.Text()),
		group("TxInf",
			group("OrgnlGrpInf", leaf("OrgnlMsgId", about.Reference), leaf("OrgnlMsgNmId", paymentMessage)),
			leaf("OrgnlEndToEndId", endToEndID), leaf("OrgnlTxId", about.Reference), leaf("OrgnlUETR", string(about.UETR)),
		)))
}

// WriteReceipt implements rail.Format.
func (Format) WriteReceipt(about rail.Name, refusal rail.Refusal) []byte {
	status := "ACSC"
	if refusal != "" {
		status = "RJCT"
	}
	return write(statusMessage, group("FIToFIPmtStsRpt", header(rand.Text()),
		group("TxInfAndSts",
			leaf("OrgnlTxId", about.Reference), leaf("OrgnlUETR", string(about.UETR)),
			leaf("TxSts", status), leaf("StsRsnInf/Rsn/Cd", string(refusal)),
		)))
}

// ReadStatus implements rail.Format. Every element of a pacs.002 is optional, so
// a valid one may say nothing; that is an error here, and so an unknown result.
func (Format) ReadStatus(message []byte, about rail.Name) (rail.Outcome, error) {
	const transaction, whole = "TxInfAndSts", "OrgnlGrpInfAndSts"
	r := read(message, statusMessage, "FIToFIPmtStsRpt")
	r.one(transaction)
	r.one(whole)
	s := report{
		named:   r.names(transaction, about),
		status:  r.code(transaction + "/TxSts"),
		ofGroup: r.code(whole + "/GrpSts"),
		reasons: append(r.reasons(transaction), r.reasons(whole)...),
	}
	for _, original := range []string{transaction + "/OrgnlGrpInf", whole} {
		kind := strings.ToLower(r.optional(original+"/OrgnlMsgNmId", maxID))
		s.ofAnotherMessage = s.ofAnotherMessage || kind != "" && !strings.HasPrefix(kind, "pacs.008")
		// A payment is its message's only transaction, and has the same id.
		s.named = s.named || r.optional(original+"/OrgnlMsgId", maxID) == about.Reference && about.Reference != ""
	}
	switch {
	case s.status == "" && s.ofGroup == "":
		r.fail("TxSts", "is required")
	case !s.named && !s.ofAnotherMessage:
		r.fail("OrgnlTxId", "or OrgnlUETR is required")
	}
	if r.err != nil {
		return rail.Outcome{}, r.err
	}
	return s.outcome(), nil
}

// report is what a pacs.002 says.
type report struct {
	named            bool // it names the payment
	ofAnotherMessage bool // it gives the status of something else, such as the inquiry
	status, ofGroup  string
	reasons          []string
}

func (s report) outcome() rail.Outcome {
	settled := func(status string) bool { return status == "ACSC" || status == "ACCC" }
	switch status := cmp.Or(s.status, s.ofGroup); {
	case s.ofAnotherMessage:
		return s.inconclusive("(not about the payment)")
	case s.ofGroup == "RJCT" && status != "RJCT", settled(s.ofGroup) && status == "RJCT":
		return s.inconclusive("(the group's status is " + s.ofGroup + ")")
	case settled(status):
		return rail.Outcome{Kind: rail.Settled}
	case status != "RJCT":
		return rail.Outcome{Kind: rail.Unknown, Code: rail.Pending}
	}
	if outcome, conclusive := rejection(s.reasons); conclusive {
		return outcome
	}
	return s.inconclusive()
}

func (s report) inconclusive(remark ...string) rail.Outcome {
	said := slices.Concat([]string{cmp.Or(s.status, s.ofGroup)}, s.reasons[:min(len(s.reasons), mostSaid)], remark)
	return rail.Outcome{Kind: rail.Unknown, Code: rail.Inconclusive, Said: strings.Join(said, " ")}
}
