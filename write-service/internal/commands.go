package internal

import (
	"github.com/wonjang/wonjang/write-service/internal/backoffice/bookkeeping"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importer"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/recipient"
	"github.com/wonjang/wonjang/write-service/internal/interbank/settlement"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/pot"
	"github.com/wonjang/wonjang/write-service/internal/retail/review"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/retail/standingorder"
	"github.com/wonjang/wonjang/write-service/internal/retail/theft"
)

// Commands lists every command: all that can move or hold money, or change who may. Each is a
// book.Command, and runs through groupcommit.Do. A test fails if one is missing here.
//
// Which of them staff may start, and with which role, is in backoffice/staff/usecases.go.
var Commands = []interface{ Need(*book.Needs) }{
	// Customers' payments.
	&payment.Send{},           // pay at once, or hold the money for later or for another bank
	&payment.ExecuteDue{},     // send a held payment whose time has come
	&payment.Release{},        // send an escrow early
	&payment.Cancel{},         // a customer cancels a held payment
	&payment.OperatorCancel{}, // an operator does
	&payment.StopWaiting{},    // fail what a revoked device or a cancelled batch has left waiting
	&payment.GetQuote{},       // changes nothing, and says what a payment would cost
	&review.Verdict{},         // approve or reject a payment that the risk policy stopped
	&review.Expire{},          // fail one that nobody reviewed in time

	// Customers' batches.
	&batch.Submit{},  // hold the total of many payments
	&batch.Verdict{}, // approve or reject one that the risk policy stopped
	&batch.Advance{}, // start its next lines, or stop it if it may not go on
	&batch.Cancel{},  // by its customer or an operator

	// Customers' standing orders.
	&standingorder.Create{},
	&standingorder.PayDue{}, // start the transfers of those whose time has come
	&standingorder.Pause{},  // by their customer or an operator
	&standingorder.Resume{},
	&standingorder.Skip{},
	&standingorder.Cancel{}, // likewise

	// Other banks.
	&clearing.ApplyOutcome{},      // post, fail or reroute a payment, by the network's answer
	&clearing.ApplyCredit{},       // take a payment from another bank
	&clearing.ApplyReturn{},       // take back a payment that another bank returns
	&clearing.ApplyRecallAnswer{}, // note whether another bank will return one
	&clearing.SettleByStatement{}, // post a payment that the network's statement proves
	&clearing.NoteUnprovenDebit{}, // keep a hold, because a statement suggests that the payment was made
	&clearing.ResumeInquiries{},   // ask about a payment again
	&clearing.DismissAttention{},  // take a finished payment out of the operators' queue
	&settlement.PostPositions{},   // post a day's net position with each bank
	&recipient.UseAllowance{},     // count a customer's check of who holds an account

	// Back ends' own books.
	&bookkeeping.Post{},      // post a transaction of several legs, or reverse one
	&bookkeeping.PlaceHold{}, // set money aside, for a transaction to capture
	&bookkeeping.ReleaseHold{},
	&bookkeeping.ExpireHold{},

	// What takes two operators.
	&correction.Verdict{}, // carry out or reject a request, such as an adjustment or a reversal

	// Moving from another core.
	&importer.Register{},     // put a file on record, for two operators to approve
	&importer.AddCustomers{}, // import an approved file's next customers, with their accounts and balances
	&importer.Stop{},

	// Customers, their accounts and their limits.
	&onboarding.AddCustomer{},
	&onboarding.AmendCustomer{}, // rename, or give an external id
	&onboarding.CloseCustomer{},
	&onboarding.ReopenCustomer{},
	&onboarding.OpenAccount{},
	&onboarding.SetAccountStatus{}, // freeze, unfreeze or close
	&pot.Open{},                    // by the customer, as are the next two
	&pot.Rename{},
	&pot.Close{},
	&onboarding.SetLimits{},   // by an operator
	&onboarding.LowerLimits{}, // by the customer
	&onboarding.SetRiskProfile{},

	// Who may act for a customer.
	&onboarding.EnrolFirstDevice{},
	&onboarding.EnrolCheckedDevice{}, // by a back end that has checked who the customer is
	&onboarding.AddOwnDevice{},
	&onboarding.AddStepUpKey{},
	&onboarding.RevokeDevice{},    // by an operator
	&onboarding.RevokeOwnDevice{}, // by the customer
	&theft.Lockdown{},             // revoke a stolen phone, stop what it left waiting, and freeze the accounts
	&session.Check{},              // changes nothing, and confirms that a session still counts
	&session.SignOut{},
	&delegation.Grant{},
	&delegation.Revoke{},
	&delegation.EndAll{}, // those that a revoked device granted
}
