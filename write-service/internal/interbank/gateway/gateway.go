// Package gateway makes the bank's calls to other banks, through each route's connector.
// It adds what every connector needs: maintenance windows, a bulkhead and a circuit breaker
// for each institution, time limits, metrics, spans and a log line. It never repeats a call.
package gateway

import (
	"context"
	"log/slog"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
)

// Client calls other banks. A call that a route's connector cannot make is NotSent, as Unsupported.
type Client struct {
	network    *routing.Network
	connectors connector.ByRoute
	guards     map[destination]*guard
	log        *slog.Logger
}

// destination is one institution on one route.
type destination struct{ institution, route string }

// NewClient returns a client for a network and the connectors of its routes.
func NewClient(network *routing.Network, connectors connector.ByRoute, log *slog.Logger) *Client {
	c := &Client{network: network, connectors: connectors, guards: map[destination]*guard{}, log: log}
	// An institution gets a guard on every route and not only its own, because a transfer
	// is asked about on the route that it took, even if the network file has changed since.
	for institution := range network.Institutions {
		for route := range network.Routes {
			to := destination{institution, route}
			c.guards[to] = newGuard(network, to, log)
		}
	}
	return c
}

// Pay sends a transfer's latest attempt.
func (c *Client) Pay(ctx context.Context, t transfer.Transfer, from transfer.Party) rail.CallRecord {
	attempt := t.Reference()
	r := c.requestAbout(rail.PaymentCall, t, attempt)
	r.timeout = c.network.Routes[r.route].Timeout(attempt.Attempt)
	record, _ := call(ctx, c, r, func(payer connector.Connector) connector.Call {
		return payer.Pay(rail.Payment{
			PaymentName: r.payment, EndToEndID: t.ID.String(), From: from, To: transfer.Party{Destination: t.Destination},
			Amount: t.Amount, Currency: t.Currency, Memo: t.Memo, SendBy: t.Attempt(attempt.Attempt).SendBy,
		})
	})
	return record
}

// SendBack sends the attempt of a transfer that returns another bank's payment.
func (c *Client) SendBack(ctx context.Context, t transfer.Transfer, ourBank string) rail.CallRecord {
	attempt, original := t.Reference(), t.NetworkState.Original
	name := rail.PaymentName{UETR: original.UETR}
	if transfer.ParseUETR(t.Key.Text) == "" { // which stands in for a reference that the payment lacked
		name.Reference = t.Key.Text
	}
	r := c.requestAbout(rail.SendBackCall, t, attempt)
	record, _ := call(ctx, c, r, func(returner connector.Returner) connector.Call {
		return returner.SendBack(rail.SendBack{
			ID: r.payment.Reference, EndToEndID: t.ID.String(), Original: name, SettlementDate: original.SettlementDate,
			FromBank: ourBank, ToBank: r.institution, Amount: t.Amount, Currency: t.Currency,
			Reason: original.Reason, SendBy: t.Attempt(attempt.Attempt).SendBy,
		})
	})
	return record
}

// Inquire asks what became of a transfer's latest attempt.
func (c *Client) Inquire(ctx context.Context, t transfer.Transfer) rail.CallRecord {
	r := c.requestAbout(rail.InquiryCall, t, t.Reference())
	record, _ := call(ctx, c, r, func(inquirer connector.Inquirer) connector.Call {
		return inquirer.Inquire(rail.Inquiry{PaymentName: r.payment, EndToEndID: t.ID.String(), ToBank: r.institution, OfSendBack: t.Rail == transfer.SendBack})
	})
	return record
}

// Recall asks for a POSTED transfer's money back, on the route that carried it.
func (c *Client) Recall(ctx context.Context, t transfer.Transfer, ourBank string) rail.CallRecord {
	r := c.requestAbout(rail.RecallCall, t, t.PayingAttempt())
	record, _ := call(ctx, c, r, func(recaller connector.Recaller) connector.Call {
		return recaller.Recall(rail.Recall{
			ID: t.RecallID(), PaymentName: r.payment, EndToEndID: t.ID.String(),
			FromBank: ourBank, ToBank: r.institution, Amount: t.Amount, Currency: t.Currency,
		})
	})
	return record
}

// HolderOf asks for the name on an account at another bank, on each route to that bank until
// one answers. The outcome is Settled if the account exists, and Rejected if it does not.
// It is Unsupported only if none of the routes can ask.
func (c *Client) HolderOf(ctx context.Context, account transfer.Destination) (name string, outcome rail.Outcome) {
	outcome = rail.Outcome{Kind: rail.NotSent, Code: rail.NoRoute}
	for i, route := range c.network.Institutions[account.BankCode].Routes() {
		r := request{kind: rail.RecipientCheckCall, destination: destination{account.BankCode, route}, timeout: c.network.Routes[route].CallTimeout}
		_, reply := call(ctx, c, r, func(namer connector.HolderNamer) connector.Call { return namer.NameHolder(account) })
		if reply.Kind == rail.Settled || reply.Kind == rail.Rejected {
			return reply.HolderName, reply.Outcome
		}
		if i == 0 || !reply.IsUnsupported() {
			outcome = reply.Outcome
		}
	}
	return "", outcome
}

// request says which call is to be made, where, and about what.
type request struct {
	kind rail.CallKind
	destination
	timeout time.Duration

	// A recipient check has neither of these.
	transfer id.Transfer
	payment  rail.PaymentName
}

func (c *Client) requestAbout(kind rail.CallKind, t transfer.Transfer, attempt transfer.Reference) request {
	route := t.Attempt(attempt.Attempt).Route
	r := request{
		kind: kind, destination: destination{t.Destination.BankCode, route}, timeout: c.network.Routes[route].CallTimeout,
		transfer: t.ID, payment: rail.PaymentName{Reference: attempt.String()},
	}
	if network, found := c.connectors[route]; found {
		r.payment = network.NameOf(attempt)
	}
	return r
}

// call makes one call and records it. Ability is the interface that the route's connector
// has to implement for prepare to use it.
func call[Ability any](ctx context.Context, c *Client, r request, prepare func(Ability) connector.Call) (rail.CallRecord, connector.Reply) {
	record := rail.CallRecord{Kind: r.kind, Institution: r.institution, Route: r.route, Reference: r.payment.Reference, StartedAt: connector.Now()}
	span := startSpan(ctx)

	var reply connector.Reply
	guard, reachable := c.guards[r.destination]
	able, supported := c.connectors[r.route].(Ability)
	switch {
	case !reachable:
		reply = notSent(rail.NoRoute)
	case !supported:
		reply = notSent(rail.Unsupported)
	default:
		prepared := prepare(able)
		record.Endpoint, record.RequestBytes = prepared.Endpoint, prepared.RequestBytes
		reply = guard.send(ctx, r, prepared)
	}

	record.ConnectedAt, record.WrittenAt, record.FirstByteAt, record.HTTPStatus = reply.ConnectedAt, reply.WrittenAt, reply.FirstByteAt, reply.HTTPStatus
	record = record.Ended(reply.Outcome, connector.Now())
	traced := span.IsRecording()
	endSpan(span, r.transfer, record)
	observe(ctx, c.log, r.transfer, record, reply.Err, traced)
	return record, reply
}

func notSent(why string) connector.Reply {
	return connector.Reply{Outcome: rail.Outcome{Kind: rail.NotSent, Code: why}}
}
