package connector_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/networkapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/recipient"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

func TestEachRouteKnowsWhatItsConnectorCanDo(t *testing.T) {
	t.Parallel()
	text := fmt.Sprintf(networkFile, "https://gateway.example")
	network, _, err := loadNetwork(t, text)

	require.NoError(t, err)
	assert.Zero(t, network.Routes["pay_only"].Can)
	assert.Equal(t, rail.Abilities{Inquire: true}, network.Routes["hesitant"].Can)
	assert.Equal(t, routing.Fail, network.Routes["iso"].NotFound)
	assert.Equal(t, routing.Wait, network.Routes["hesitant"].NotFound)
	for _, policy := range []string{"fail", "alternate"} {
		_, _, err := loadNetwork(t, strings.Replace(text, "connector: hesitant", "connector: hesitant, not_found: "+policy, 1))
		assert.ErrorContains(t, err, `routes.hesitant.not_found: must be wait, since "not found" is never final with the connector hesitant`)
	}
}

func TestAPaymentIsReturnedUnderTheNameThatItsOwnNetworkHas(t *testing.T) {
	b := newBank(t)
	sent := map[string]transfer.Transfer{"iso": b.pay(overISO, ""), "pay_only": b.pay(overPayOnly, "")}
	require.Equal(t, [2]money.Amount{8000, 8000}, b.money())
	giveBack := func(route string, name rail.PaymentName) rail.Refusal {
		refusal, err := b.Return(t.Context(), origin, route, rail.Return{PaymentName: name, Amount: 1000, Currency: money.KRW})
		require.NoError(t, err)
		return refusal
	}

	for route, other := range map[string]string{"iso": "pay_only", "pay_only": "iso"} {
		attempt := sent[route].Reference()
		assert.Equal(t, rail.NoOriginal, giveBack(route, b.Connectors[other].NameOf(attempt)), "another network's name")
		assert.Equal(t, rail.NoOriginal, giveBack(other, b.Connectors[other].NameOf(attempt)), "another route")
		assert.Equal(t, transfer.Posted, b.stored(sent[route]).Status())

		assert.Empty(t, giveBack(route, b.Connectors[route].NameOf(attempt)))
		assert.Equal(t, transfer.Reversed, b.stored(sent[route]).Status())
	}
	assert.Equal(t, [2]money.Amount{10_000, 10_000}, b.money())
}

func TestALostPaymentFailsOnlyWhereNotFoundIsFinal(t *testing.T) {
	b := newBank(t)

	for bankCode, want := range map[string]string{overISO: "FAILED ", overHesitant: "UNKNOWN awaiting_statement", overPayOnly: "UNKNOWN cannot_inquire", overEither: "UNKNOWN cannot_inquire"} {
		after := b.inquireLate(b.pay(bankCode, lost))
		assert.Equal(t, want, fmt.Sprint(after.Status(), " ", after.Attention), bankCode)
		assert.Nil(t, after.NextActionAt, bankCode)
		assert.Len(t, after.NetworkState.Attempts, 1, bankCode)
	}
	assert.Equal(t, [2]money.Amount{10_000, 7000}, b.money())
}

func TestARecallThatCannotBeSentEndsAtOnceAndMovesNothing(t *testing.T) {
	b := newBank(t)

	for bankCode, want := range map[string]string{overISO: "requested ", overPayOnly: "refused unsupported"} {
		recalling := do(b, startRecall(b.pay(bankCode, "").ID))
		require.NoError(t, b.dispatcher.Recall(t.Context(), recalling))
		after := b.stored(recalling)
		assert.Equal(t, want, fmt.Sprint(after.RecallStatus(), " ", after.NetworkState.Recall.Code))
		assert.Equal(t, bankCode == overISO, after.NextActionAt != nil, "it is followed up")
	}
	assert.Equal(t, [2]money.Amount{8000, 8000}, b.money())
}

func TestAHolderIsNamedOnlyByARouteThatCanAsk(t *testing.T) {
	b := newBank(t)
	directory := recipient.Directory{BankCode: ourBank, Network: b.Network, Pool: b.pool, Committer: b.Committer, Gateway: b.dispatcher.Gateway}
	check := func(bankCode string) (string, error) {
		return directory.Check(t.Context(), b.caller, transfer.Destination{BankCode: bankCode, AccountNumber: "1234567890"})
	}

	for _, bankCode := range []string{overISO, overEither} {
		name, err := check(bankCode)
		require.NoError(t, err)
		assert.Equal(t, "김*수", name)
	}
	_, err := check(overPayOnly)
	require.ErrorContains(t, err, "No route to that bank can ask")
	assert.Equal(t, "unavailable", problem.CodeOf(err), "and not that there is no such account")
}

func TestARouteWithNoStatementsToFetchIsReconciledByUpload(t *testing.T) {
	b := newBank(t)
	reconciler := &reconcile.Reconciler{Network: b.Network, Connectors: b.Connectors, Pool: b.pool, Committer: b.Committer, Trail: b.trail, Log: b.Log}
	paid, unknown := b.pay(overPayOnly, ""), b.inquireLate(b.pay(overPayOnly, lost))

	require.NoError(t, runOnce(b, reconciler.FetchJob()))
	assert.Positive(t, b.iso.statementsFetched.Load())
	breaks, _, err := reconcile.BreakSearch{}.Find(t.Context(), b.pool, nil, 10)
	require.NoError(t, err)
	assert.Empty(t, breaks, "a statement that cannot be fetched is not an empty one")

	uploader := id.New[id.Operator]()
	_, _, err = operator.Roster{Pool: b.pool, Trail: b.trail}.Add(t.Context(), origin.Does("operator.add", audit.On(uploader)), "uploader", operator.Roles)
	require.NoError(t, err)
	file := "date,reference,amount\n"
	for _, each := range []transfer.Transfer{paid, unknown} {
		file += fmt.Sprintf("%s,%s,-1000\n", calendar.DayOf(each.CreatedAt).Format(time.DateOnly), payOnly{}.NameOf(each.Reference()).Reference)
	}
	act := audit.ByOperator(uploader, "test").Does("statement.upload", audit.On(id.New[id.Statement]()))
	statement, _, err := reconciler.Upload(t.Context(), act, reconcile.File{Route: "pay_only", Body: strings.NewReader(file)})

	require.NoError(t, err)
	assert.Equal(t, [3]int{1, 1, 0}, [3]int{statement.Matched, statement.Requests, statement.Breaks})
	assert.Equal(t, transfer.Unknown, b.stored(unknown).Status(), "until a second operator agrees")
}

// runOnce has a runner claim a job, and returns what its work returns.
func runOnce(b bank, j job.Job) (err error) {
	ctx, stop := context.WithTimeout(b.t.Context(), time.Minute)
	defer stop()
	work, once := j.Work, sync.Once{}
	err = context.DeadlineExceeded
	j.Work = func(ctx context.Context, run job.Run) error {
		once.Do(func() { err = work(ctx, run) })
		stop()
		return nil
	}
	require.NoError(b.t, job.Runner{Pool: b.pool, Lease: time.Hour, Log: b.Log, Jobs: []job.Job{j}}.Run(ctx))
	return err
}

func TestARouteThatTakesNoMessagesRefusesThemAll(t *testing.T) {
	t.Parallel()
	_, connectors, err := loadNetwork(t, fmt.Sprintf(networkFile, "https://gateway.example"))
	require.NoError(t, err)
	var refusal error
	app := fiber.New(fiber.Config{ErrorHandler: func(_ *fiber.Ctx, err error) error { refusal = err; return nil }})
	var api networkapi.API
	api.Inbound.Connectors = connectors
	api.Register(app)

	response, err := app.Test(httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/network/v1/routes/pay_only/credits", nil), -1)

	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, "invalid_signature", problem.CodeOf(refusal))
}
