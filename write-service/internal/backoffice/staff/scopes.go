package staff

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// A use case is closed to every back end until openTo names its scope. That also gives it a function
// of its own for back ends, so that what staff are later shown or allowed does not reach them unasked.

var (
	errNotForBackEnds = problem.New(problem.Forbidden, "forbidden", "No scope lets a back end do this. It is for operators.")
	errNotForStaff    = problem.New(problem.Forbidden, "forbidden", "No role lets a member of staff do this. It is for back ends.")
)

var backEndRequests = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "wonjang_service_requests_total",
	Help: "Back ends' requests, by whether their scopes admitted them.",
}, []string{"service", "outcome"})

func (c Command[Body, Result]) openTo(scope string, handle handler[Body, Result]) Command[Body, Result] {
	c.scope, c.handleForBackEnd = scope, handle
	return c
}

func (q Query[Input, Result]) openTo(scope string, read func(Services, context.Context, Input) (Result, error)) Query[Input, Result] {
	q.scope, q.readForBackEnd = scope, read
	return q
}

// ledgerCommand returns a command of the general ledger. It takes effect with no second person, so it is closed to all staff.
func ledgerCommand[Body, Result any](action string, objectOf func(string) audit.Object, handle handler[Body, Result]) Command[Body, Result] {
	return Command[Body, Result]{action: action, objectOf: objectOf}.openTo(backend.LedgerPost, handle)
}

// ledgerQuery returns a query of the general ledger, which is the same for staff and for back ends, but for its masking.
func ledgerQuery[Input, Result any](read func(s Services, ctx context.Context, unmasked bool, input Input) (Result, error)) Query[Input, Result] {
	return query(func(s Services, ctx context.Context, reader operator.Operator, input Input) (Result, error) {
		return read(s, ctx, reader.SeesUnmasked(), input)
	}).openTo(backend.LedgerRead, func(s Services, ctx context.Context, input Input) (Result, error) {
		return read(s, ctx, true, input)
	})
}

// admitBackEnd accepts a back end whose token has a scope, once any recovery has reached a step.
// A restored ledger may have forgotten a revocation, so back ends wait as customers do.
func (c Caller) admitBackEnd(scope string, from mode.Mode) (err error) {
	outcome := "forbidden"
	switch {
	case scope == "":
		err = errNotForBackEnds
	case !slices.Contains(c.backEnd.Scopes, scope):
		err = problem.New(problem.Forbidden, "forbidden", "This needs a token with the "+scope+" scope.")
	case !c.services.Mode.Terms().Mode.Reached(from):
		outcome, err = "recovering", problem.ErrRecovering
	default:
		outcome = "admitted"
	}
	backEndRequests.WithLabelValues(c.backEnd.Name, outcome).Inc()
	return err
}

// IssueToken signs a back end in. Its assertion may name the bank by its code, or by any of some addresses.
func (o Office) IssueToken(ctx context.Context, asked backend.TokenRequest, correlationID string) (opsmodel.Token, error) {
	asked.Audiences = append(asked.Audiences, "urn:wonjang:"+o.services.BankCode)
	secret, scopes, err := o.services.BackEndTokens.Issue(ctx, asked, correlationID)
	if err != nil {
		return opsmodel.Token{}, err
	}
	return opsmodel.Token{AccessToken: secret, TokenType: "Bearer", ExpiresIn: int(backend.TokenLasts.Seconds()), Scope: strings.Join(scopes, " ")}, nil
}

// getTrialBalanceForBackEnd gives all that staff see, which is totals and no customer's name.
func (s Services) getTrialBalanceForBackEnd(ctx context.Context, at *time.Time) (opsmodel.TrialBalance, error) {
	return s.getTrialBalance(ctx, operator.Operator{}, at)
}
