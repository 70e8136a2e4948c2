package notification

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/configfile"
)

const maxReply = 16 << 10

// A secret is 24 to 64 bytes, which base64 writes as 32 to 88 characters.
var secretForm = regexp.MustCompile(`^(whsec_)?[A-Za-z0-9+/=]{32,88}$`)

// ReadSecret reads a file that holds a Standard Webhooks secret.
func ReadSecret(path string) (*standardwebhooks.Webhook, error) {
	secret, err := configfile.ReadSecret(path)
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(string(secret))
	if err != nil || !secretForm.Match(secret) {
		return nil, fmt.Errorf("%s must hold one line of ASCII: whsec_ and the base64 of 24 to 64 random bytes", path)
	}
	return signer, nil
}

// Gateway is the bank's push gateway.
type Gateway struct {
	url       string
	signer    *standardwebhooks.Webhook
	timeout   time.Duration
	transport *http.Transport // with no client around it, so that no redirect is followed
}

// NewGateway returns the gateway at a URL, whose calls each get a timeout.
func NewGateway(address string, signer *standardwebhooks.Webhook, timeout time.Duration) (*Gateway, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil {
		return nil, errors.New("must be an http or https URL, with no user or password")
	}
	return &Gateway{url: address, signer: signer, timeout: timeout, transport: &http.Transport{
		DialContext: (&net.Dialer{Timeout: timeout}).DialContext, TLSHandshakeTimeout: timeout,
		DisableCompression: true, MaxResponseHeaderBytes: maxReply,
		MaxIdleConnsPerHost: maxCalls, IdleConnTimeout: 30 * time.Second,
	}}, nil
}

// push makes one call. Its signature is new each time, since it covers the time of the call.
func (g *Gateway) push(ctx context.Context, notification ID, body []byte) answer {
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	now, started := clock.Now(), time.Now()
	defer func() { callSeconds.Observe(time.Since(started).Seconds()) }()

	signature, signErr := g.signer.Sign(notification.String(), now, body)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.url, bytes.NewReader(body))
	if signErr != nil || err != nil {
		return answer{silence: "not_sent"}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, notification.String())
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	reply, err := g.transport.RoundTrip(request)
	if err != nil && ctx.Err() != nil {
		return answer{silence: "timeout"}
	}
	if err != nil {
		return answer{silence: "connection_failed", cause: err}
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, maxReply) // so that the connection can be used again
	return answer{status: reply.StatusCode}
}
