// Package promise holds what a bank's clients saw against its ledger, its
// projection and the network's books. It does no I/O.
//
// A time is only ever used to say that one thing came before another, so a slow
// machine can make a check more lenient, and never stricter.
package promise

import (
	"fmt"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

// Evidence is all that is known of one round, once the bank has come to rest.
type Evidence struct {
	History
	Watch
	Uploads
	Ledger  Ledger
	Feed    Feed
	Network []sandboxclient.NetworkPayment
	Inbox   sandboxclient.Inbox // what the push gateway was sent
	Breaks  []string            // the transfers that the network's statements put in the operators' queue
	Rebuilt []LastReading

	KeptWrites map[int64]bool // the numbers of those of the watch's writes that the ledger has

	// What each service's verify command complained of, if anything.
	LedgerFindings, RedisFindings string
	RoutineFindings               string // of the verification that ran by itself, through the faults
}

// Violation is one broken promise.
type Violation struct{ Promise, What string }

func (v Violation) String() string { return v.Promise + ": " + v.What }

type complain = func(format string, args ...any)

var checkers = []struct {
	promise string
	check   func(Evidence, complain)
}{
	{"P1", booksBalance},
	{"P1", feedIsWhole},
	{"P1", feeIncomeAddsUp},
	{"P2", moneyMovesOnce},
	{"P2", creditsGoBackOnce},
	{"P2", batchesArePaidOnce},
	{"P2", ordersArePaidOnce},
	{"P2", applicantsAreSignedUpOnce},
	{"P2", filesAreImportedOnce},
	{"P2", splitsArePostedOnce},
	{"P2", holdsAreAsTold},
	{"P3", nobodyOverspends},
	{"P3", freeTransfersAreCounted},
	{"P3", ownMovesMeetNoLimit},
	{"P4", answersStand},
	{"P4", nothingUnconfirmedLeaves},
	{"P4", oneWriter},
	{"P4", notificationsAreTrue},
	{"P5", endingsAgreeWithTheNetwork},
	{"P5", sendBacksAgreeWithTheNetwork},
	{"P6", nothingIsForgotten},
	{"P6", holdsExpire},
	{"P6", ordersReachTheirEnd},
	{"P7", balancesAreTrue},
	{"P7", accessIsCurrent},
	{"P7", thePastStands},
	{"P8", copiesAreRebuilt},
	{"P11", onePersonIsNotEnough},
	{"P11", aRequestEndsOneWay},
	{"P12", nothingIsIgnored},
	{"P12", feesAreAsAgreed},
	{"P13", moneyMovesOnProof},
}

// Check returns every violation that the evidence shows.
func Check(e Evidence) (violations []Violation) {
	for _, c := range checkers {
		c.check(e, func(format string, args ...any) {
			violations = append(violations, Violation{c.promise, fmt.Sprintf(format, args...)})
		})
	}
	return violations
}
