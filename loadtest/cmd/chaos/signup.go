package main

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// applicantPrefix starts the name of each customer whom the back end signs up.
const applicantPrefix = "applicant-"

// registerBackEnd returns a back end that never hears the first success under any key.
func registerBackEnd(ctx context.Context, bank *stage, name string, scopes ...string) (client.BackEnd, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return client.BackEnd{}, err
	}
	backEnd, err := bank.AddBackEnd(ctx, name, key, scopes...)
	backEnd.HTTP, backEnd.Patience = &http.Client{Transport: new(firstReplyLost), Timeout: impatient.Timeout}, 2*patience
	return backEnd, err
}

type firstReplyLost struct{ keys sync.Map }

func (l *firstReplyLost) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := transport.RoundTrip(request)
	if err != nil || reply.StatusCode != http.StatusCreated {
		return reply, err
	}
	if _, again := l.keys.LoadOrStore(request.Header.Get("Idempotency-Key"), true); again {
		return reply, nil
	}
	_ = reply.Body.Close()
	return nil, io.ErrUnexpectedEOF
}

// signUpTwiceAtOnce has two of the back end's workers take the same applicant.
func (a *actor) signUpTwiceAtOnce(ctx context.Context) {
	applicant := fmt.Sprint(applicantPrefix, a.dice.Uint64())
	var racing sync.WaitGroup
	for range 2 {
		racing.Go(func() {
			told := promise.SignUp{Applicant: applicant}
			var err error
			if told.IDs, err = drive.SignUp(ctx, a.backEnd, applicant, applicant, publicKeyOf(a.merchant)); err != nil {
				told.Failure = err.Error()
			}
			a.history.note(func(h *promise.History) { h.SignUps = append(h.SignUps, told) })
		})
	}
	racing.Wait()
}

// readSignUps finds applicants by name, which nothing keeps unique.
func readSignUps(ctx context.Context, db postgres.Querier) ([]promise.SignUp, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (s promise.SignUp, err error) {
		var customer id.Customer
		var account id.Account
		var device id.Device
		err = row.Scan(&s.Applicant, &customer, &account, &device)
		s.IDs = [3]string{customer.String(), account.String(), device.String()}
		return s, err
	}, `SELECT c.name, c.id, a.id, d.id FROM customers c LEFT JOIN accounts a ON a.owner_id = c.id LEFT JOIN devices d ON d.customer_id = c.id
		WHERE starts_with(c.name, $1)`, applicantPrefix)
}
