package sandbox

import (
	"context"
	"net/http"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

// NetworkPayments returns what the network has received, newest first.
func (b *Bank) NetworkPayments(ctx context.Context) ([]sandboxclient.NetworkPayment, error) {
	reply, err := b.network().ListNetworkPaymentsWithResponse(ctx)
	if err := expect(200, reply, err); err != nil {
		return nil, err
	}
	return reply.JSON200.Items, nil
}

// NetworkStatement returns today's camt.053 for a route.
func (b *Bank) NetworkStatement(ctx context.Context, route string) ([]byte, error) {
	reply, err := b.network().GetNetworkStatementWithResponse(ctx, &sandboxclient.GetNetworkStatementParams{Route: &route})
	if err := expect(200, reply, err); err != nil {
		return nil, err
	}
	return reply.Body, nil
}

// SetBankMode makes a member bank normal, slow, silent, hang, refuse or refuse_inquiries on the primary route.
func (b *Bank) SetBankMode(ctx context.Context, code, mode string) error {
	reply, err := b.network().SetBankModeWithResponse(ctx, code, sandboxclient.BankMode{Mode: mode})
	return expect(200, reply, err)
}

// SendCredit has another bank pay this one. The status is PDNG if the write
// service did not answer, and the network then sends it again until it does.
func (b *Bank) SendCredit(ctx context.Context, credit sandboxclient.NetworkCredit) (sandboxclient.NetworkCreditResult, error) {
	reply, err := b.network().SendNetworkCreditWithResponse(ctx, credit)
	if err == nil && reply.JSON202 != nil {
		return *reply.JSON202, nil
	}
	if err := expect(200, reply, err); err != nil {
		return sandboxclient.NetworkCreditResult{}, err
	}
	return *reply.JSON200, nil
}

// toNetwork keeps no connections, since the simulator may be killed between calls.
var toNetwork = &http.Client{Timeout: web.Timeout, Transport: &http.Transport{DisableKeepAlives: true}}

func (b *Bank) network() *sandboxclient.ClientWithResponses {
	return &sandboxclient.ClientWithResponses{ClientInterface: &sandboxclient.Client{
		Server: "http://" + b.simulator.Control, Client: toNetwork,
		RequestEditors: []sandboxclient.RequestEditorFn{client.Bearer(b.simulator.ControlToken)},
	}}
}

// forwardToNetwork passes requests to the simulator, with the token that it asks for.
func (b *Bank) forwardToNetwork() fiber.Handler {
	forward := forwardTo(b.simulator.Control, "")
	return func(c *fiber.Ctx) error {
		c.Request().Header.Set(fiber.HeaderAuthorization, "Bearer "+b.simulator.ControlToken)
		return forward(c)
	}
}
