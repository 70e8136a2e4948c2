package promise

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASignUpThatIsDoubledOrLostIsCaught(t *testing.T) {
	once, other := SignUp{Applicant: "eve", IDs: [3]string{"c", "a", "d"}}, SignUp{Applicant: "eve", IDs: [3]string{"c", "b", "d"}}
	e := sound()
	e.SignUps, e.Ledger.SignUps = []SignUp{once, once}, []SignUp{once}
	assert.Empty(t, Check(e))

	lies{
		"the ledger has [[c a d] [c b d]]": func(e *Evidence) { e.SignUps, e.Ledger.SignUps = []SignUp{once}, []SignUp{once, other} },
		"was signed up as [c b d]":         func(e *Evidence) { e.SignUps, e.Ledger.SignUps = []SignUp{once, other}, []SignUp{once} },
		"the ledger has []":                func(e *Evidence) { e.SignUps = []SignUp{once} },
		"never signed up: 409":             func(e *Evidence) { e.SignUps = []SignUp{{Applicant: "eve", Failure: "409"}} },
	}.mustBreak(t, "P2")
}
