package sandbox

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/shared/problem"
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

// SetBankMode makes a member bank normal, slow, silent, hang or refuse on the primary route.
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

func (b *Bank) forwardToNetwork(c *fiber.Ctx) error {
	// BodyRaw, because Body would decompress without limit.
	url := "http://" + b.simulator.Control + string(c.Request().URI().RequestURI())
	request, err := http.NewRequestWithContext(c.UserContext(), c.Method(), url, bytes.NewReader(bytes.Clone(c.BodyRaw())))
	if err != nil {
		return problem.Field("path", "must be a valid URL")
	}
	request.Header.Set(fiber.HeaderAuthorization, "Bearer "+b.simulator.ControlToken)
	request.Header.Set(fiber.HeaderContentType, c.Get(fiber.HeaderContentType))
	reply, err := toNetwork.Do(request)
	if err != nil {
		return networkUnavailable(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return networkUnavailable(err)
	}
	c.Set(fiber.HeaderContentType, reply.Header.Get(fiber.HeaderContentType))
	return c.Status(reply.StatusCode).Send(body)
}

func networkUnavailable(err error) error {
	return problem.New(problem.Unavailable, "unavailable", "The network simulator did not answer: "+err.Error())
}
