package main

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

const retryPause = 100 * time.Millisecond

var (
	transport = &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 5 * time.Second} // and no proxy from the environment
	// A sender gives up on a paused instance, which later wakes with the request in hand.
	impatient = &http.Client{Transport: transport, Timeout: 3 * time.Second}
	// A reader waits, so that what it says on waking is judged.
	patient = &http.Client{Transport: transport, Timeout: patience}
)

func (c *clients) sender() *http.Client {
	if c.sendersWait.Load() {
		return patient
	}
	return impatient
}

func (c *clients) writeAPI(as *customer, instance int) *writeclient.ClientWithResponses {
	return &writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{
		Server: c.bank.writers[instance%instances].url, Client: c.sender(),
		RequestEditors: []writeclient.RequestEditorFn{client.Bearer(as.Token)},
	}}
}

func (c *clients) readAPI(as *customer, instance int) *readclient.ClientWithResponses {
	return &readclient.ClientWithResponses{ClientInterface: &readclient.Client{
		Server: c.bank.readers[instance].url, Client: patient,
		RequestEditors: []readclient.RequestEditorFn{client.Bearer(as.Token)},
	}}
}

func (s *stage) opsAPI() *opsclient.ClientWithResponses {
	return &opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{
		Server: "http://" + s.Addresses.Ops, Client: patient,
		RequestEditors: []opsclient.RequestEditorFn{client.Bearer(s.Operators[drive.Maker].Token)},
	}}
}

// timed makes a call. The reply is nil unless the call has a status.
func timed[R drive.Reply](do func() (R, error)) (promise.Call, R) {
	call := promise.Call{Asked: time.Now()}
	reply, err := do()
	call.Answered = time.Now()
	if err == nil {
		var problem struct{ Code string }
		_ = json.Unmarshal(reply.GetBody(), &problem) // any other body has no code
		call.Status, call.Code = reply.StatusCode(), problem.Code
	}
	return call, reply
}

// insist repeats a request, at each instance in turn, until its answer is final.
func insist(ctx context.Context, instance int, try func(instance int) promise.Reply) (replies []promise.Reply) {
	_ = eventually(ctx, retryPause, func() error { // the checker finds any that never was
		reply := try(instance + len(replies))
		if replies = append(replies, reply); !reply.Final() {
			return errNotYet
		}
		return nil
	})
	return replies
}

// order is a payment that has yet to be sent.
type order struct {
	promise.Payment
	from *customer
	to   writeclient.Destination
}

// Every customer counts their keys from 1, so each key is also many other callers'.
func (from *customer) order(amount int64, to writeclient.Destination) order {
	key := promise.Key{From: from.AccountID, Text: strconv.FormatInt(from.keysUsed.Add(1), 10)}
	return order{Payment: promise.Payment{Key: key, Amount: amount}, from: from, to: to}
}

func (from *customer) pays(amount int64, to *customer) order {
	o := from.order(amount, writeclient.Destination{BankCode: to.BankCode, AccountNumber: to.AccountNumber})
	o.To, o.OwnMove = to.AccountID, from != to && from.CustomerID == to.CustomerID
	return o.agreed()
}

func (from *customer) paysOut(amount int64, bank, ending string) order {
	o := from.order(amount, writeclient.Destination{BankCode: bank, AccountNumber: "11022233" + ending})
	o.Bank, o.Ending = bank, ending
	return o.agreed()
}

// send races one copy of an order to each of the given instances, and has each insist.
func (c *clients) send(ctx context.Context, o order, startingAt ...int) promise.Payment {
	request := writeclient.TransferRequest{SourceAccountID: o.From, Destination: o.to, Amount: o.Amount, Currency: "KRW", MaxFee: o.MaxFee}
	if !o.ExecuteAt.IsZero() {
		request.ExecuteAt = &o.ExecuteAt
	}
	try := func(instance int) promise.Reply {
		call, reply := timed(func() (*writeclient.CreateTransferReply, error) {
			return c.writeAPI(o.from, instance).CreateTransferWithResponse(ctx, &writeclient.CreateTransferParams{IdempotencyKey: o.Text}, request)
		})
		if reply == nil {
			return promise.Reply{Call: call}
		}
		return promise.Reply{Call: call, Told: told(drive.TransferIn(reply)), Replayed: reply.HTTPResponse.Header.Get("Idempotent-Replayed") == "true"}
	}

	var copies sync.WaitGroup
	heard := make([][]promise.Reply, len(startingAt))
	for i, instance := range startingAt {
		copies.Go(func() { heard[i] = insist(ctx, instance, try) })
	}
	copies.Wait()
	p := o.Payment
	for _, replies := range heard {
		p.Sends = append(p.Sends, replies...)
	}
	return p
}

func (c *clients) cancel(ctx context.Context, as *customer, transfer string, instance int) []promise.Reply {
	return insist(ctx, instance, func(instance int) promise.Reply {
		call, reply := timed(func() (*writeclient.CancelTransferReply, error) {
			return c.writeAPI(as, instance).CancelTransferWithResponse(ctx, transfer, nil)
		})
		if reply == nil {
			return promise.Reply{Call: call}
		}
		return promise.Reply{Call: call, Told: told(reply.JSON200)}
	})
}

func told(t *writeclient.Transfer) *promise.Told {
	if t == nil {
		return nil
	}
	return &promise.Told{ID: t.TransferID, Status: string(t.Status), Reason: t.Reason, SourceVersion: t.SourceVersion, Fee: t.Fee}
}

// read asks once for a balance, and notes the answer.
func (c *clients) read(ctx context.Context, as, of *customer, minVersion int64, instance int) promise.Reading {
	var params readclient.GetBalanceParams
	if minVersion > 0 {
		params.MinVersion = &minVersion
	}
	call, reply := timed(func() (*readclient.GetBalanceReply, error) {
		return c.readAPI(as, instance).GetBalanceWithResponse(ctx, of.AccountID, &params)
	})
	r := promise.Reading{Call: call, Caller: as.AccountID, Account: of.AccountID, MinVersion: minVersion}
	if reply != nil {
		r.Served = reply.JSON200
	}
	c.history.note(func(h *promise.History) { h.Readings = append(h.Readings, r) })
	return r
}
