package clearing

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Inbound takes the money that other banks send, once a route's connector has authenticated
// and read the message. A refusal is final. After an error the network has to send the
// message again, and it is applied once however often it comes.
type Inbound struct {
	BankCode   string // this bank's
	Network    *routing.Network
	Connectors connector.ByRoute
	Pool       postgres.DB
	Committer  *groupcommit.Committer
	Log        *slog.Logger
}

// Credit takes a payment for one of this bank's customers.
func (in Inbound) Credit(ctx context.Context, origin audit.Origin, route string, p rail.Payment) (rail.Refusal, error) {
	return groupcommit.Do(ctx, in.Committer, &ApplyCredit{Origin: origin, Route: route, BankCode: in.BankCode, Currency: in.Network.Currency, Payment: p})
}

// Return takes back all or part of one of this bank's payments.
func (in Inbound) Return(ctx context.Context, origin audit.Origin, route string, r rail.Return) (rail.Refusal, error) {
	// The reference comes first, since a gateway may give a payment a UETR of its own.
	byUETR := in.Connectors[route].AttemptNamed(string(r.UETR))
	attempt := cmp.Or(in.Connectors[route].AttemptNamed(r.Reference), byUETR)
	if byUETR != attempt && !byUETR.Transfer.IsZero() {
		switch _, err := tables.FindTransfer(ctx, in.Pool, byUETR.Transfer); {
		case err == nil:
			return rail.NoOriginal, nil // the return names two different payments, and either could be meant
		case !problem.IsMissing(err):
			return "", err
		}
	}
	t, err := tables.FindTransfer(ctx, in.Pool, attempt.Transfer)
	if problem.IsMissing(err) {
		return rail.NoOriginal, nil
	}
	if err != nil {
		return "", err
	}
	result, err := groupcommit.Do(ctx, in.Committer, &ApplyReturn{Network: in.Network, Origin: origin, Route: route, About: t, Attempt: attempt.Attempt, Return: r})
	if err != nil {
		return "", err
	}
	logAlert(ctx, in.Log, result)
	return result.Refusal, nil
}
