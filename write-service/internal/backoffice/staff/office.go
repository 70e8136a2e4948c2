package staff

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/recovery"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

// Services are what the use cases work with.
type Services struct {
	payment.Rules
	BankCode   string
	Pool       *pgxpool.Pool
	BulkPool   *pgxpool.Pool // for long work
	Trail      audittrail.Trail
	Committer  *groupcommit.Committer
	Dispatcher *clearing.Dispatcher

	Roster        operator.Roster
	BackEnds      backend.Registry
	BackEndTokens backend.Tokens
	Requests      correction.Requests
	Claims        claim.Registry
	Batches       *batch.Service
	TrialBalance  *verification.TrialBalancer
	SealKeys      *keyfile.File
	Mode          *recovery.Watch
	Notifications notification.Resender
	Statements    *reconcile.Reconciler
}

// Office is the way in to the back office. It is all that an adapter is
// given, and it keeps the services out of the adapter's reach.
type Office struct{ services *Services }

// NewOffice returns the office whose use cases work with the services.
func NewOffice(services Services) Office { return Office{&services} }

// Authenticate returns the caller whose token this is. The correlation id goes into their audit records.
func (o Office) Authenticate(ctx context.Context, token, correlationID string) (Caller, error) {
	if backend.IsToken(token) {
		bearer, err := o.services.BackEndTokens.Authenticate(ctx, token)
		if err != nil {
			return Caller{}, err
		}
		return Caller{services: o.services, backEnd: &bearer, correlationID: correlationID}, nil
	}
	who, err := o.services.Roster.Authenticate(ctx, token)
	if err != nil {
		return Caller{}, err
	}
	return Caller{services: o.services, operator: who, correlationID: correlationID}, nil
}

// Caller is an authenticated operator or back end, for the length of one request.
type Caller struct {
	services      *Services
	operator      operator.Operator
	backEnd       *backend.Bearer // if it is one, and then the operator is nobody and has no role
	correlationID string
}

func (c Caller) origin() audit.Origin {
	if c.backEnd != nil {
		return c.backEnd.Origin(c.correlationID)
	}
	return audit.ByOperator(c.operator.ID, c.correlationID)
}

// Operator says who the caller is.
func (c Caller) Operator() opsmodel.Operator { return operatorView(c.operator) }
