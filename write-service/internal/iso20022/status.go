package iso20022

import (
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/rail"
)

// WriteInquiry implements rail.Format.
func (Format) WriteInquiry(reference, endToEndID string) []byte {
	return write(inquiryMessage, group("FIToFIPmtStsReq", header(rand.Text()),
		group("TxInf",
			group("OrgnlGrpInf", leaf("OrgnlMsgId", reference), leaf("OrgnlMsgNmId", paymentMessage)),
			leaf("OrgnlEndToEndId", endToEndID), leaf("OrgnlTxId", reference),
		)))
}

// WriteReceipt implements rail.Format.
func (Format) WriteReceipt(reference string, refusal rail.Refusal) []byte {
	status := "ACSC"
	if refusal != "" {
		status = "RJCT"
	}
	return write(statusMessage, group("FIToFIPmtStsRpt", header(rand.Text()),
		group("TxInfAndSts", leaf("OrgnlTxId", reference), leaf("TxSts", status), leaf("StsRsnInf/Rsn/Cd", string(refusal)))))
}

// ReadStatus implements rail.Format. Every element of a pacs.002 is optional, so
// a valid one may say nothing; that is an error here, and so an unknown result.
func (Format) ReadStatus(message []byte, reference string) (rail.Outcome, error) {
	r := read(message, statusMessage, "FIToFIPmtStsRpt/TxInfAndSts")
	if r.required("OrgnlTxId", maxID) != reference {
		r.fail("OrgnlTxId", "is not the reference that was asked about")
	}
	status, reasons := r.required("TxSts", maxCode), r.codes("StsRsnInf/Rsn/Cd")
	if r.err != nil {
		return rail.Outcome{}, r.err
	}
	because := func(codes ...string) bool {
		return slices.ContainsFunc(reasons, func(reason string) bool { return slices.Contains(codes, reason) })
	}
	switch {
	case status == "ACSC" || status == "ACCC":
		return rail.Outcome{Kind: rail.Settled}, nil
	case status != "RJCT":
		return rail.Outcome{Kind: rail.Unknown, Code: rail.Pending}, nil
	case because("AM05", "DUPL", "DU01", "DU02", "DU03", "DU04", "DU05", "RF01"):
		return rail.Outcome{Kind: rail.Unknown, Code: rail.Duplicate}, nil
	case because("AG09", "NOOR"):
		return rail.Outcome{Kind: rail.Unknown, Code: rail.NotFound}, nil
	case because("TM01"):
		return rail.Outcome{Kind: rail.Rejected, Code: rail.TooLate}, nil
	case len(reasons) == 0:
		// It could as well mean "not found" or "duplicate", and neither frees the money.
		return rail.Outcome{}, errors.New("a rejection must have a StsRsnInf/Rsn/Cd")
	}
	return rail.Outcome{Kind: rail.Rejected, Code: reasons[0]}, nil
}

// Codes are logged and audited, so they are held to their form.
var reasonCode = regexp.MustCompile(`^[A-Z0-9]{1,4}$`)

func (r *reader) codes(path string) (codes []string) {
	for _, found := range r.all(path) {
		code := strings.TrimSpace(found.Text)
		if !reasonCode.MatchString(code) {
			r.fail(path, "must be up to four capitals and digits")
		}
		codes = append(codes, code)
	}
	return codes
}
