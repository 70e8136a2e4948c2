// Package connector is the seam between the bank and the networks that it uses. Each route
// has one connector, which owns all that is particular to its network: the protocol, the
// paths, the signatures, the status codes and the names of payments.
//
// Every connector implements Connector. It says what else it can do by which of this
// package's other interfaces it implements, so it cannot claim an ability that it lacks.
// Package gateway adds what all connectors need: queues, circuit breakers, metrics and spans.
package connector

import (
	"context"
	"io"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Connector sends payments on one route. It is used by many goroutines at once.
type Connector interface {
	// Pay prepares the call that sends a payment.
	Pay(rail.Payment) Call

	// NameOf returns what this network's messages call an attempt. Statements and returns
	// use that name years later, so it never changes.
	NameOf(transfer.Reference) rail.PaymentName
	// AttemptNamed undoes NameOf, given either part of a name. Any other text gives the
	// zero Reference, or one whose transfer does not exist.
	AttemptNamed(text string) transfer.Reference
}

// Inquirer is a connector that can ask what became of a payment.
type Inquirer interface {
	Inquire(rail.Inquiry) Call
	// NotFoundIsFinal reports whether the network promises never to pay a payment that it
	// cannot find once the route's finality window has passed. The bank gives a customer's
	// money back on the strength of that promise.
	NotFoundIsFinal() bool
}

// Recaller is a connector that can ask for a settled payment's money back.
type Recaller interface {
	// Recall prepares a call that is Settled if the money will be returned, and Rejected if it will not.
	Recall(rail.Recall) Call
}

// Returner is a connector that can send a payment from another bank back.
type Returner interface {
	// SendBack prepares a call whose outcomes mean what a payment's do. It is Rejected as
	// Unsupported if the network says that it takes no returns.
	SendBack(rail.SendBack) Call
}

// HolderNamer is a connector that can ask whose account a number is.
type HolderNamer interface {
	// NameHolder prepares a call that is Settled, with the Reply's HolderName, if the
	// account exists, and Rejected if it does not.
	NameHolder(account transfer.Destination) Call
}

// StatementFetcher is a connector that can fetch the network's statements.
type StatementFetcher interface {
	// FetchStatement returns a day's statement, in a format that package statement reads.
	// The day is as calendar.DayOf gives it. The caller closes the result.
	// Unless since is zero, it may leave out what was booked before then.
	FetchStatement(ctx context.Context, day, since time.Time) (io.ReadCloser, error)
}

// Receiver is a connector whose network sends payments and returns to this bank's network API.
// An error in reading says what is wrong with a message, and quotes none of its values.
type Receiver interface {
	// Authentic reports whether a request came from the route's network. The resource is
	// "credits" or "returns". Nothing parses a body before it has passed this check.
	Authentic(resource string, header func(name string) string, body []byte) bool
	ReadCredit(body []byte) (rail.Payment, error)
	ReadReturn(body []byte) (rail.Return, error)
	// WriteReceipt writes the answer to a credit or a return.
	WriteReceipt(about rail.PaymentName, refusal rail.Refusal) (contentType string, body []byte)
}

// AbilitiesOf returns what a connector can do, as plain data for the rules to read.
func AbilitiesOf(c Connector) (can rail.Abilities) {
	if inquirer, ok := c.(Inquirer); ok {
		can.Inquire, can.NotFoundIsFinal = true, inquirer.NotFoundIsFinal()
	}
	_, can.Recall = c.(Recaller)
	_, can.SendBack = c.(Returner)
	_, can.NameHolder = c.(HolderNamer)
	_, can.FetchStatements = c.(StatementFetcher)
	return can
}

// Opener makes the connector of one route, without connecting. It checks the route's
// settings that are its own, such as the address, and its error names each faulty one.
type Opener func(network *routing.Network, route string) (Connector, error)

// ByRoute holds each route's connector under the route's name.
type ByRoute map[string]Connector
