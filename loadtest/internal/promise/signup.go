package promise

import "slices"

// SignUp is what a back end was told of one applicant, or one way of joining their rows in the ledger.
type SignUp struct {
	Applicant string
	IDs       [3]string // of the customer, the account and the device
	Failure   string    // why the back end never heard them all
}

// applicantsAreSignedUpOnce is P2 for a back end: however often it asks, an
// applicant is one customer with one account and one device, and those are the ones that it was told of.
func applicantsAreSignedUpOnce(e Evidence, complain complain) {
	stored := map[string][][3]string{}
	for _, s := range e.Ledger.SignUps {
		stored[s.Applicant] = append(stored[s.Applicant], s.IDs)
	}
	for _, s := range e.SignUps {
		switch {
		case s.Failure != "":
			complain("%s was never signed up: %s", s.Applicant, s.Failure)
		case !slices.Equal(stored[s.Applicant], [][3]string{s.IDs}):
			complain("%s was signed up as %v, and the ledger has %v", s.Applicant, s.IDs, stored[s.Applicant])
		}
	}
}
