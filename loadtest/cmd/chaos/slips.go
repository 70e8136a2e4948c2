package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// askForWhatIsNotOffered is an app that was written against another bank's API: it tries
// a transfer out, cancels part of one, and asks for last year's balance.
func (a *actor) askForWhatIsNotOffered(ctx context.Context) {
	from := pick(a, a.rich)
	trial := from.pays(a.amount(1000), a.merchant)
	slip(a, promise.Slip{Extra: "dry_run", Sends: trial.Key}, func() (*writeclient.CreateTransferReply, error) {
		request := writeclient.TransferRequest{SourceAccountID: trial.From, Destination: trial.to, Amount: trial.Amount, Currency: "KRW"}
		return a.writeAPI(from, a.home).CreateTransferWithResponse(ctx, &writeclient.CreateTransferParams{IdempotencyKey: trial.Text}, request, withQuery("dry_run=true"))
	})

	held := from.pays(1000, a.merchant)
	held.ExecuteAt = time.Now().Add(2 * time.Second)
	if told := a.notePayment(a.send(ctx, held, a.home)).Result(); told != nil {
		slip(a, promise.Slip{Extra: "amount", Cancels: held.Key}, func() (*writeclient.CancelTransferReply, error) {
			return a.writeAPI(from, a.home).CancelTransferWithResponse(ctx, told.ID, nil, withBody(`{"amount": 400}`))
		})
	}

	reader := readclient.ClientWithResponses{ClientInterface: &readclient.Client{Server: a.bank.readers[a.home].url, Client: impatient}}
	slip(a, promise.Slip{Extra: "as_of"}, func() (*readclient.GetBalanceReply, error) {
		return reader.GetBalanceWithResponse(ctx, from.AccountID, nil, client.Bearer(from.Token), withQuery("as_of=2025-01-01T00:00:00Z"))
	})
}

// slip makes a call once, and notes the answer.
func slip[R drive.Reply](a *actor, s promise.Slip, do func() (R, error)) {
	var reply R
	if s.Call, reply = timed(do); s.Status != 0 {
		var problem struct{ Field string }
		_ = json.Unmarshal(reply.GetBody(), &problem) // any other body names nothing
		s.Named = problem.Field
	}
	a.history.note(func(h *promise.History) { h.Slips = append(h.Slips, s) })
}

func withQuery(query string) func(context.Context, *http.Request) error {
	return func(_ context.Context, request *http.Request) error {
		request.URL.RawQuery = query
		return nil
	}
}

func withBody(body string) func(context.Context, *http.Request) error {
	return func(_ context.Context, request *http.Request) error {
		request.Body, request.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
		return nil
	}
}
