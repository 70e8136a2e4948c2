package iso20022

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/platform/httpcall"
)

// endpoint is where the calls to one institution go. Each has its own connections, so a
// bank that hangs takes none from any other.
type endpoint struct {
	url, path string
	secrets   routing.Secrets
	client    *httpcall.Client
}

// newEndpoint takes a URL that checkURL has passed.
func newEndpoint(address string, route routing.Route, connections int) endpoint {
	parsed, _ := url.Parse(address)
	// A payment that is written just as the gateway closes the connection ends up UNKNOWN,
	// so the bank closes idle connections before a gateway would.
	limits := httpcall.Limits{ConnectTimeout: route.CallTimeout, MaxIdle: connections, IdleTimeout: 4 * time.Second}
	return endpoint{url: address, path: parsed.EscapedPath(), secrets: route.Secrets, client: httpcall.New(parsed, limits)}
}

// answerReader says what a complete HTTP response means.
type answerReader func(status int, body []byte) connector.Reply

// call prepares a signed POST to one of the gateway's resources, such as "payments".
func (e endpoint) call(resource, contentType string, body []byte, read answerReader) connector.Call {
	send := func(ctx context.Context) (reply connector.Reply) {
		got, err := e.client.Post(ctx, httpcall.Request{
			Target: e.path + "/" + resource, Body: body, MaxReply: maxBytes + 1,
			Headers: []httpcall.Header{{Name: "Content-Type", Value: contentType}, {Name: SignatureHeader, Value: signWith(e.secrets, resource, body)}},
		})
		switch {
		case err != nil && got.ConnectedAt.IsZero():
			// Only the lack of a connection proves that nothing left: a write that fails may have been half done.
			reply = connector.Reply{Outcome: rail.Outcome{Kind: rail.NotSent, Code: rail.NoConnection}, Err: err}
		case err != nil && ctx.Err() != nil:
			reply = unknown(rail.Timeout, nil)
		case err != nil:
			reply = unknown(rail.Reset, nil) // the error is left out, since net/http's text can quote what the gateway sent
		case len(got.Body) > maxBytes:
			reply = unknown(rail.Unreadable, errors.New("it is over 64 KiB"))
		default:
			reply = read(got.Status, got.Body)
		}
		reply.ConnectedAt, reply.WrittenAt = connector.AsRecorded(got.ConnectedAt), connector.AsRecorded(got.WrittenAt)
		reply.FirstByteAt, reply.HTTPStatus = connector.AsRecorded(got.FirstByteAt), got.Status
		return reply
	}
	return connector.Call{Endpoint: e.url + "/" + resource, RequestBytes: len(body), Send: send}
}

func signWith(secrets routing.Secrets, resource string, body []byte) string {
	return secrets.Sign(func(secret []byte) string { return Sign(secret, resource, body) })
}

func unknown(why string, cause error) connector.Reply {
	return connector.Reply{Outcome: rail.Outcome{Kind: rail.Unknown, Code: why}, Err: cause}
}
