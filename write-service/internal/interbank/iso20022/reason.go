package iso20022

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

var (
	// definite are the reasons which prove that a payment will never be paid. Each finds fault with
	// something that only a payment has, so none can be the gateway refusing an inquiry. Reasons about
	// a message's form, a time-out or nothing in particular, such as FF01, AB05, NARR and MS03, are left out.
	definite = []string{
		"AC01", "AC02", "AC03", "AC04", "AC06", "AC07", "AC13", "AC14", "AG01", // an account
		"AM01", "AM02", "AM03", "AM04", "AM06", "AM07", "AM09", "AM11", "AM12", "AM13", "AM14", "AM21", // the amount
		"BE01", "BE04", "BE06", "BE07", "MD07", "MS02", // a customer
		"CNOR", "RC01", "RC04", // the recipient's bank
		"ED05", "FRAD", "RR01", "RR02", "RR03", "RR04", // settlement, fraud and regulation
		tooLate,
	}
	notFound  = []string{"AG09", "NOOR"}
	duplicate = []string{"AM05", "DUPL", "DU01", "DU02", "DU03", "DU04", "DU05", "RF01"}
)

const (
	tooLate     = "TM01"  // the payment arrived after its send-by time
	proprietary = "Prtry" // stands for any reason in the gateway's own words
)

// outcomeOfRejection says what the reasons for a rejection prove, if anything. A single reason
// that is not listed above makes the answer inconclusive, since it may be the real one.
func outcomeOfRejection(reasons []string) (outcome rail.Outcome, conclusive bool) {
	because := func(codes ...string) bool {
		return slices.ContainsFunc(reasons, func(reason string) bool { return slices.Contains(codes, reason) })
	}
	unlisted := func(reason string) bool {
		return !slices.Contains(definite, reason) && !slices.Contains(notFound, reason)
	}
	switch {
	case because(duplicate...):
		return rail.Outcome{Kind: rail.Unknown, Code: rail.Duplicate}, true
	case len(reasons) == 0 || slices.ContainsFunc(reasons, unlisted):
		return outcome, false
	case because(notFound...):
		return rail.Outcome{Kind: rail.Unknown, Code: rail.NotFound}, true
	case because(tooLate):
		return rail.Outcome{Kind: rail.Rejected, Code: rail.TooLate}, true
	}
	return rail.Outcome{Kind: rail.Rejected, Code: reasons[0]}, true
}

// codeForm is enforced because codes go into logs and the audit trail, where an account number must not.
var codeForm = regexp.MustCompile(`^[A-Z0-9]{1,4}$`)

func (r *reader) codes(path string) (codes []string) {
	for _, found := range r.all(path) {
		code := strings.TrimSpace(found.Text)
		if !codeForm.MatchString(code) {
			r.fail(path, "must be up to four capitals and digits")
		}
		codes = append(codes, code)
	}
	return codes
}

// code reads one optional code, such as a status.
func (r *reader) code(path string) string {
	code := r.optional(path, maxCode)
	if code != "" {
		r.codes(path)
	}
	return code
}

// reasons reads the reason codes of a status. Any in the gateway's own words count as one proprietary code.
func (r *reader) reasons(path string) []string {
	reasons := r.codes(path + "/StsRsnInf/Rsn/Cd")
	if len(r.all(path+"/StsRsnInf/Rsn/Prtry")) > 0 {
		reasons = append(reasons, proprietary)
	}
	return reasons
}
