package notification

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/trust"
)

const maxReply = 16 << 10

// A secret is 24 to 64 bytes, which base64 writes as 32 to 88 characters.
var secretForm = regexp.MustCompile(`^(whsec_)?[A-Za-z0-9+/=]{32,88}$`)

// KeyName is the name of the push gateway's secrets.
const KeyName = "push"

// ReadSecret reads a file of Standard Webhooks secrets.
func ReadSecret(path string) (*keyfile.File, error) {
	return keyfile.Open(KeyName, path, keyfile.Line("must hold one line of ASCII: whsec_ and the base64 of 24 to 64 random bytes", func(secret string) bool {
		_, err := standardwebhooks.NewWebhook(secret)
		return err == nil && secretForm.MatchString(secret)
	}))
}

// Gateway is the bank's push gateway.
type Gateway struct {
	url       string
	secrets   *keyfile.File
	timeout   time.Duration
	transport *http.Transport // with no client around it, so that no redirect is followed
}

// NewGateway returns the gateway at a URL, whose calls each get a timeout.
func NewGateway(address string, secrets *keyfile.File, timeout time.Duration) (*Gateway, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil {
		return nil, errors.New("must be an http or https URL, with no user or password")
	}
	return &Gateway{url: address, secrets: secrets, timeout: timeout, transport: &http.Transport{
		DialContext: (&net.Dialer{Timeout: timeout}).DialContext, DialTLSContext: trust.Dialer(nil, timeout),
		DisableCompression: true, MaxResponseHeaderBytes: maxReply,
		MaxIdleConnsPerHost: maxCalls, IdleConnTimeout: 30 * time.Second,
	}}, nil
}

// sign signs with every accepted secret, as Standard Webhooks provides for. The gateway
// looks for one signature that it knows, so it can change over at any time in a rotation.
func (g *Gateway) sign(notification ID, at time.Time, body []byte) (string, error) {
	var signatures []string
	for _, key := range g.secrets.Ring().Accepted() {
		signer, err := standardwebhooks.NewWebhook(string(key.Secret))
		if err != nil {
			return "", err
		}
		signature, err := signer.Sign(notification.String(), at, body)
		if err != nil {
			return "", err
		}
		signatures = append(signatures, signature)
	}
	return strings.Join(signatures, " "), nil
}

// push makes one call. Its signature is new each time, since it covers the time of the call.
func (g *Gateway) push(ctx context.Context, notification ID, body []byte) answer {
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	now, started := clock.Now(), time.Now()
	defer func() { callSeconds.Observe(time.Since(started).Seconds()) }()

	signature, signErr := g.sign(notification, now, body)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.url, bytes.NewReader(body))
	if signErr != nil || err != nil {
		return answer{failure: "not_sent"}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, notification.String())
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	reply, err := g.transport.RoundTrip(request)
	if err != nil && ctx.Err() != nil {
		return answer{failure: "timeout"}
	}
	if err != nil {
		return answer{failure: "connection_failed", cause: err}
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, maxReply) // so that the connection can be used again
	return answer{status: reply.StatusCode}
}
