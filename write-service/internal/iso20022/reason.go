package iso20022

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/rail"
)

var (
	// fatal are the reasons that prove a payment dead. Each finds fault with something that
	// only a payment has, so none can be the refusal of an inquiry. Reasons about a message's
	// form, a time-out or nothing in particular, such as FF01, AB05, NARR and MS03, are not here.
	fatal = []string{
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
	tooLate     = "TM01"  // past its send-by time
	proprietary = "Prtry" // stands for any reason in the gateway's own words
)

// rejection says what a payment's rejection proves. One reason that is not known
// spoils the others, since it may be the real one.
func rejection(reasons []string) (outcome rail.Outcome, conclusive bool) {
	because := func(codes ...string) bool {
		return slices.ContainsFunc(reasons, func(reason string) bool { return slices.Contains(codes, reason) })
	}
	unlisted := func(reason string) bool { return !slices.Contains(fatal, reason) && !slices.Contains(notFound, reason) }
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

// Codes are logged and audited, so they are held to their form.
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

// code reads a status, which may be absent.
func (r *reader) code(path string) string {
	code := r.optional(path, maxCode)
	if code != "" {
		r.codes(path)
	}
	return code
}

func (r *reader) reasons(path string) []string {
	reasons := r.codes(path + "/StsRsnInf/Rsn/Cd")
	if len(r.all(path+"/StsRsnInf/Rsn/Prtry")) > 0 {
		reasons = append(reasons, proprietary)
	}
	return reasons
}
