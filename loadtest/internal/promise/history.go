package promise

import (
	"net/http"
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/client/readclient"
)

// History is what the clients asked and were told. A customer goes by the id
// of their account, and a pot by its own. It holds no token and no account number.
type History struct {
	Customers   map[string]Terms
	Payments    []Payment
	Batches     []Batch
	Orders      []StandingOrder
	Credits     []Credit
	Readings    []Reading
	Slips       []Slip
	Splits      []Split
	Holds       []Hold
	SignUps     []SignUp
	Imports     []Import
	Revocations map[string]Call // of a customer's only session or device

	SoloActs      []SoloAct
	AccessAtStart Access
	LeftWaiting   []Key    // held transfers of the devices that are then revoked
	Withdrawn     []string // the references of wrong statements that two operators withdrew
	Erased        []string // the customers whose erasure two operators agreed to
	RacedRequests []RacedRequest
	PastBalances  []PastBalance
	// WithoutCopies are the payments that were made while Redis and Kafka were both gone.
	WithoutCopies []Payment
}

// Terms are what a customer started with.
type Terms struct{ Funds, PerTransfer, Daily int64 }

// Call is one HTTP request. Its times are comparable with the database's,
// because both run on one machine.
type Call struct {
	Asked, Answered time.Time
	Status          int    // zero if no answer came
	Code            string // of a problem
}

// Final reports whether the client can stop sending the request.
func (c Call) Final() bool { return c.Status != 0 && c.Status < http.StatusInternalServerError }

// putOff reports whether the call met a fault, in one of the ways that the contract allows.
func (c Call) putOff() bool { return c.Status == 0 || c.Status == http.StatusServiceUnavailable }

// Key is a caller's idempotency key.
type Key struct{ From, Text string }

// Payment is one key, with every time that it was sent.
type Payment struct {
	Key
	To           string // an account at this bank
	Bank, Ending string // or another bank, and the last digits of an account there
	Amount       int64
	ExecuteAt    time.Time // if it is held
	MaxFee       int64
	OwnMove      bool      // both accounts are one customer's
	DueAt        time.Time // if it is a try that a standing order may make, and then it has no Sends
	Batch        string    // of which it is a line, and then it has no Sends

	Sends, Cancels []Reply
}

// unattended reports whether it is the bank that starts the payment.
func (p Payment) unattended() bool { return p.Batch != "" || !p.DueAt.IsZero() }

// Reply is a call that may tell of a transfer.
type Reply struct {
	Call
	Replayed bool
	Told     *Told
}

// Told is a transfer as a client saw it.
type Told struct {
	ID, Status, Reason string
	SourceVersion, Fee int64
}

// Result returns the first that was heard of the payment's transfer, or nil.
func (p Payment) Result() *Told {
	if told := p.replies(); len(told) > 0 {
		return told[0].Told
	}
	return nil
}

// replies returns those that told of a transfer.
func (p Payment) replies() []Reply {
	return slices.DeleteFunc(slices.Concat(p.Sends, p.Cancels), func(r Reply) bool { return r.Told == nil })
}

// Credit is money that the network has undertaken to deliver.
type Credit struct {
	Reference, To string
	Amount        int64
	Accepted      bool // the bank was heard to say so
}

// Reading is one request for a balance.
type Reading struct {
	Call
	Caller, Account string
	MinVersion      int64
	Served          *readclient.Balance
}

// FromProjection reports whether Redis served the balance, as fresh.
func (r Reading) FromProjection() bool {
	return r.Served != nil && r.Served.Source == readclient.BalanceSourceProjection && !r.Served.Stale
}

// LastReading is a balance that was read with the ledger at rest.
type LastReading struct {
	Reading
	// Since is after every read of the ledger that could have been written back,
	// so only a watermark that came through Kafka can take as_of past it.
	Since time.Time
}

// Rebuilt reports whether the whole way from the outbox to the reader works.
func (r LastReading) Rebuilt() bool { return r.FromProjection() && r.Served.AsOf.After(r.Since) }
