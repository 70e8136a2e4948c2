package notification

import (
	"context"
	"errors"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/platform/httpcall"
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

// MaxBatch is the most notifications that one call can have.
const MaxBatch = 100

// Gateway is the bank's push gateway.
type Gateway struct {
	target  string
	secrets *keyfile.File
	timeout time.Duration
	client  *httpcall.Client
}

// NewGateway returns the gateway at a URL, whose calls each get a timeout.
func NewGateway(address string, secrets *keyfile.File, timeout time.Duration) (*Gateway, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil {
		return nil, errors.New("must be an http or https URL, with no user or password")
	}
	client := httpcall.New(parsed, httpcall.Limits{ConnectTimeout: timeout, MaxIdle: maxCalls, IdleTimeout: 30 * time.Second})
	return &Gateway{target: parsed.RequestURI(), secrets: secrets, timeout: timeout, client: client}, nil
}

// sign signs with every accepted secret, as Standard Webhooks provides for. The gateway
// looks for one signature that it knows, so it can change over at any time in a rotation.
func (g *Gateway) sign(webhookID string, at time.Time, body []byte) (string, error) {
	var signatures []string
	for _, key := range g.secrets.Ring().Accepted() {
		signer, err := standardwebhooks.NewWebhook(string(key.Secret))
		if err != nil {
			return "", err
		}
		signature, err := signer.Sign(webhookID, at, body)
		if err != nil {
			return "", err
		}
		signatures = append(signatures, signature)
	}
	return strings.Join(signatures, " "), nil
}

// push makes one call, with one notification or a batch of them.
func (g *Gateway) push(ctx context.Context, deliveries []delivery) answer {
	if len(deliveries) == 1 {
		return g.call(ctx, deliveries[0].id.String(), deliveries[0].body)
	}
	body := append(make([]byte, 0, 400*len(deliveries)), `{"type":"notifications","timestamp":"`...)
	body = append(clock.Now().UTC().AppendFormat(body, time.RFC3339Nano), `","data":[`...)
	for i, d := range deliveries {
		if i > 0 {
			body = append(body, ',')
		}
		body = append(append(body, `{"id":"`...), d.id.String()...)
		body = append(append(body, `",`...), d.body[1:]...) // the members of its own body
	}
	got := g.call(ctx, string(id.AppendBare([]byte("ntb_"), id.New[id.Event]())), append(body, "]}"...))
	got.toBatch = true
	return got
}

// call signs a body anew each time, since the signature covers the time of the call.
func (g *Gateway) call(ctx context.Context, webhookID string, body []byte) answer {
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	now, started := clock.Now(), time.Now()
	defer func() { callSeconds.Observe(time.Since(started).Seconds()) }()

	signature, err := g.sign(webhookID, now, body)
	if err != nil {
		return answer{failure: "not_sent"}
	}
	reply, err := g.client.Post(ctx, httpcall.Request{Target: g.target, Body: body, MaxReply: maxReply, Headers: []httpcall.Header{
		{Name: "Content-Type", Value: "application/json"},
		{Name: "Webhook-Id", Value: webhookID},
		{Name: "Webhook-Timestamp", Value: strconv.FormatInt(now.Unix(), 10)},
		{Name: "Webhook-Signature", Value: signature},
	}})
	switch {
	case reply.Status != 0:
		return answer{status: reply.Status}
	case ctx.Err() != nil || os.IsTimeout(err):
		return answer{failure: "timeout"}
	}
	return answer{failure: "connection_failed", cause: err}
}
