// Package inbox stands in for a bank's push gateway. It verifies each
// notification's signature, and keeps the latest for people and tests to look at.
package inbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/shared/keyfile"
)

const (
	kept    = 10_000
	maxBody = 4 << 10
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

// Inbox is an http.Handler.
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

func (in *Inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	if verifier, err := verifierOf(in.secrets); err != nil || verifier.Verify(body, r.Header) != nil {
		in.mu.Lock()
		in.badSignatures++
		in.mu.Unlock()
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	var arrived sandboxclient.Notification
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields() // since the inbox would show the notification without that member
	if decoder.Decode(&arrived) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	arrived.NotificationID = r.Header.Get(standardwebhooks.HeaderWebhookID)
	mode, modeSet := in.keep(&arrived)
	if mode == Hang {
		select {
		case <-modeSet:
		case <-r.Context().Done():
		}
	}
	w.WriteHeader(answers[mode])
}

// keep counts an arrival under its id, and returns the mode that it met.
func (in *Inbox) keep(arrived *sandboxclient.Notification) (Mode, <-chan struct{}) {
	in.mu.Lock()
	defer in.mu.Unlock()
	item, repeated := in.byID[arrived.NotificationID]
	if !repeated {
		if len(in.items) == kept {
			delete(in.byID, in.items[0].NotificationID)
			in.items = in.items[1:]
		}
		item = arrived
		in.items, in.byID[item.NotificationID] = append(in.items, item), item
	}
	item.TimesReceived++
	if in.mode == Normal {
		item.TimesAccepted++
	}
	return in.mode, in.modeSet
}
