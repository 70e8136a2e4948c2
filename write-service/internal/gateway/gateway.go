// Package gateway calls the network's gateways. It never repeats a call, and
// says of each whether any of it can have left the bank.
package gateway

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Client holds a link to each institution on each of its routes.
type Client struct {
	network *routing.Network
	format  rail.Format
	log     *slog.Logger
	links   map[path]*link
}

type path struct{ institution, route string }

// NewClient returns a client. It connects on first use.
func NewClient(network *routing.Network, format rail.Format, log *slog.Logger) *Client {
	c := &Client{network: network, format: format, log: log, links: map[path]*link{}}
	// On every route, since a transfer is asked about on the one that it took, whatever the file says now.
	for institution := range network.Institutions {
		for route := range network.Routes {
			c.links[path{institution, route}] = newLink(network, path{institution, route}, log)
		}
	}
	return c
}

// request is one call to be made.
type request struct {
	path
	call, resource string
	transfer       id.Transfer
	reference      string
	contentType    string
	body           []byte
	timeout        time.Duration
	// understand reads a whole answer. Its error is errBadStatus, or what is wrong with the body.
	understand func(status int, body []byte) (rail.Outcome, error)
}

var errBadStatus = errors.New("the HTTP status is not 200")

// Pay sends a transfer's latest attempt.
func (c *Client) Pay(ctx context.Context, t transfer.Transfer, from transfer.Party) rail.Trace {
	r, attempt := c.about(t, "payment", "payments")
	r.timeout = c.network.Routes[r.route].Timeout(t.Reference().Attempt)
	r.body = c.format.WritePayment(rail.Payment{
		Name: rail.NameOf(t.Reference()), EndToEndID: t.ID.String(), From: from, To: transfer.Party{Destination: t.Destination},
		Amount: t.Amount, Currency: t.Currency, Memo: t.Memo, SendBy: attempt.SendBy,
	})
	return c.do(ctx, r)
}

// Inquire asks what became of a transfer's latest attempt.
func (c *Client) Inquire(ctx context.Context, t transfer.Transfer) rail.Trace {
	r, _ := c.about(t, "inquiry", "inquiries")
	r.timeout, r.body = c.network.Routes[r.route].CallTimeout, c.format.WriteInquiry(rail.NameOf(t.Reference()), t.ID.String())
	return c.do(ctx, r)
}

func (c *Client) about(t transfer.Transfer, call, resource string) (request, transfer.Attempt) {
	name, attempt := rail.NameOf(t.Reference()), t.Network.Attempts[len(t.Network.Attempts)-1]
	return request{
		path: path{t.Destination.BankCode, attempt.Route}, call: call, resource: resource,
		transfer: t.ID, reference: name.Reference, contentType: c.format.ContentType(),
		understand: func(status int, body []byte) (rail.Outcome, error) {
			if status != http.StatusOK {
				return rail.Outcome{}, errBadStatus
			}
			return c.format.ReadStatus(body, name)
		},
	}, attempt
}

// HolderOf asks for the name on an account at another bank. The outcome is Settled
// if there is such an account, and Rejected if there is none.
func (c *Client) HolderOf(ctx context.Context, account transfer.Destination) (name string, outcome rail.Outcome) {
	body, _ := json.Marshal(account) // digits cannot fail
	understand := func(status int, body []byte) (rail.Outcome, error) {
		var answer struct {
			HolderName string `json:"holder_name"`
		}
		switch {
		case status == http.StatusNotFound:
			return rail.Outcome{Kind: rail.Rejected}, nil
		case status != http.StatusOK:
			return rail.Outcome{}, errBadStatus
		case json.Unmarshal(body, &answer) != nil || answer.HolderName == "":
			return rail.Outcome{}, errors.New("it is not JSON with a holder_name")
		}
		name = answer.HolderName
		return rail.Outcome{Kind: rail.Settled}, nil
	}
	outcome = rail.Outcome{Kind: rail.NotSent, Code: rail.NoRoute}
	for _, route := range c.network.Institutions[account.BankCode].Paths() {
		outcome = c.do(ctx, request{
			path: path{account.BankCode, route}, call: "recipient_check", resource: "recipient-checks",
			contentType: "application/json", body: body, timeout: c.network.Routes[route].CallTimeout, understand: understand,
		}).Result()
		if outcome.Kind == rail.Settled || outcome.Kind == rail.Rejected {
			break
		}
	}
	return name, outcome
}

func (c *Client) do(ctx context.Context, r request) rail.Trace {
	trace := rail.Trace{
		Call: r.call, Institution: r.institution, Route: r.route, Reference: r.reference, RequestBytes: len(r.body), StartedAt: now(),
	}
	span := startSpan(ctx)
	var cause error
	if link, found := c.links[r.path]; found {
		trace.Endpoint = link.url + "/" + r.resource
		trace, cause = link.call(ctx, r, trace)
	} else {
		trace = notSent(trace, rail.NoRoute)
	}
	endSpan(span, r.transfer, trace)
	observe(ctx, c.log, r.transfer, trace, cause)
	return trace
}

func notSent(trace rail.Trace, why string) rail.Trace {
	return trace.Ended(rail.Outcome{Kind: rail.NotSent, Code: why}, now())
}

func now() time.Time { return clock.Now().UTC().Truncate(time.Microsecond) }
