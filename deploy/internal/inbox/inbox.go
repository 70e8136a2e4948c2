// Package inbox stands in for a bank's push gateway. It verifies each
// notification's signature, and keeps the latest for people and tests to look at.
package inbox

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/shared/keyfile"
)

const (
	kept    = 10_000
	maxBody = 256 << 10
)

// Mode is how the inbox answers.
type Mode = string

// The modes.
const (
	Normal Mode = "normal"
	Fail   Mode = "fail"   // 503, which the bank tries again
	Reject Mode = "reject" // 422, which makes a dead letter at once
	Hang   Mode = "hang"   // nothing, until the caller gives up or the mode is set again
)

var answers = map[Mode]int{
	Normal: http.StatusNoContent, Fail: http.StatusServiceUnavailable, Reject: http.StatusUnprocessableEntity, Hang: http.StatusServiceUnavailable,
}

// Inbox is a push gateway.
type Inbox struct {
	secrets *keyfile.File

	mu            sync.Mutex
	mode          Mode
	modeSet       chan struct{}                 // closed when the mode is next set
	items         []*sandboxclient.Notification // oldest first
	byID          map[string]*sandboxclient.Notification
	badSignatures int
}

// New returns an empty inbox that takes what a file's active secret has signed.
func New(secrets *keyfile.File) (*Inbox, error) {
	if _, err := verifierOf(secrets); err != nil {
		return nil, err
	}
	return &Inbox{secrets: secrets, mode: Normal, modeSet: make(chan struct{}), byID: map[string]*sandboxclient.Notification{}}, nil
}

func verifierOf(secrets *keyfile.File) (*standardwebhooks.Webhook, error) {
	return standardwebhooks.NewWebhook(string(secrets.Ring().Active().Secret))
}

// SetMode changes how the inbox answers, and fails the calls that are hanging.
func (in *Inbox) SetMode(mode Mode) error {
	if _, known := answers[mode]; !known {
		return fmt.Errorf("must be %s, %s, %s or %s", Normal, Fail, Reject, Hang)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	close(in.modeSet)
	in.mode, in.modeSet = mode, make(chan struct{})
	return nil
}

// Read returns what has arrived, newest first. A customer or a transfer that is not empty narrows it.
func (in *Inbox) Read(customerID, transferID string) sandboxclient.Inbox {
	in.mu.Lock()
	defer in.mu.Unlock()
	read := sandboxclient.Inbox{Mode: in.mode, BadSignatures: in.badSignatures}
	for _, item := range slices.Backward(in.items) {
		if (customerID == "" || item.Data.CustomerID == customerID) && (transferID == "" || item.Data.TransferID == transferID) {
			read.Items = append(read.Items, *item)
		}
	}
	return read
}

// Serve answers calls until the listener is closed. It shares its processor with the bank in a benchmark, and fasthttp takes less of it than net/http.
func (in *Inbox) Serve(listener net.Listener) error {
	server := fasthttp.Server{
		Handler: in.answer, MaxRequestBodySize: maxBody, ReadTimeout: 5 * time.Second, IdleTimeout: time.Minute,
		NoDefaultServerHeader: true, NoDefaultContentType: true, Logger: log.New(io.Discard, "", 0),
	}
	return server.Serve(listener)
}

func (in *Inbox) answer(call *fasthttp.RequestCtx) {
	header := make(http.Header, 3)
	for _, name := range []string{"Webhook-Id", "Webhook-Timestamp", "Webhook-Signature"} {
		header[name] = []string{string(call.Request.Header.Peek(name))}
	}
	if verifier, err := verifierOf(in.secrets); err != nil || verifier.Verify(call.PostBody(), header) != nil {
		in.mu.Lock()
		in.badSignatures++
		in.mu.Unlock()
		call.SetStatusCode(http.StatusUnauthorized)
		return
	}
	arrived, err := decode(header.Get("Webhook-Id"), call.PostBody())
	if err != nil {
		call.SetStatusCode(http.StatusBadRequest)
		return
	}
	mode, modeSet := in.keep(arrived)
	if mode == Hang {
		gone := make(chan struct{})
		conn := call.Conn()
		_ = conn.SetReadDeadline(time.Time{})
		go func() {
			defer close(gone)
			_, _ = conn.Read(make([]byte, 1)) // until either side closes it
		}()
		select {
		case <-modeSet:
		case <-gone:
		}
		call.SetConnectionClose()
	}
	call.SetStatusCode(answers[mode])
}

// decode reads one notification or a batch. It refuses an unknown member, since the inbox would show the notification without it.
func decode(webhookID string, body []byte) ([]sandboxclient.Notification, error) {
	strictly := json.RejectUnknownMembers(true)
	if !strings.HasPrefix(webhookID, "ntb_") {
		arrived := make([]sandboxclient.Notification, 1)
		err := json.Unmarshal(body, &arrived[0], strictly)
		arrived[0].NotificationID = webhookID
		return arrived, err
	}
	var batch struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      []struct {
			ID string `json:"id"`
			sandboxclient.Notification
		} `json:"data"`
	}
	err := json.Unmarshal(body, &batch, strictly)
	arrived := make([]sandboxclient.Notification, len(batch.Data))
	for i, each := range batch.Data {
		arrived[i] = each.Notification
		arrived[i].NotificationID = each.ID
	}
	return arrived, err
}

// keep counts each arrival under its id, and returns the mode that they met.
func (in *Inbox) keep(arrivals []sandboxclient.Notification) (Mode, <-chan struct{}) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for i := range arrivals {
		item, repeated := in.byID[arrivals[i].NotificationID]
		if !repeated {
			if len(in.items) == kept {
				delete(in.byID, in.items[0].NotificationID)
				in.items = in.items[1:]
			}
			item = &arrivals[i]
			in.items, in.byID[item.NotificationID] = append(in.items, item), item
		}
		item.TimesReceived++
		if in.mode == Normal {
			item.TimesAccepted++
		}
	}
	return in.mode, in.modeSet
}
