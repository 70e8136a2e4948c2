package connector_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/interbank/gateway"
	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
	"github.com/wonjang/wonjang/write-service/internal/interbank/networkfile"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// The banks, by the connector of the route to each.
const (
	ourBank      = "097"
	overISO      = "088"
	overPayOnly  = "020"
	overHesitant = "004"
	overEither   = "081" // pay_only, and then iso20022
)

// Every network settles a payment at once, and loses one that has this memo.
const lost = "lost"

const networkFile = `
routes:
  iso:      {url: %q, secret_file: secret, gateway_timeout: 30s, call_timeout: 1m, finality_window: 5m}
  pay_only: {connector: pay_only, gateway_timeout: 30s, call_timeout: 1m, finality_window: 5m}
  hesitant: {connector: hesitant, gateway_timeout: 30s, call_timeout: 1m, finality_window: 5m}
institutions:
  "088": {route: iso}
  "020": {route: pay_only}
  "004": {route: hesitant}
  "081": {route: pay_only, alternate: iso}
`

// payOnly is a connector with no ability but to pay. It uses neither HTTP nor XML, and has names of its own.
type payOnly struct{}

func (payOnly) Pay(p rail.Payment) connector.Call {
	if p.Memo == lost {
		return answering(rail.Outcome{Kind: rail.Unknown, Code: rail.Reset})
	}
	return answering(rail.Outcome{Kind: rail.Settled})
}

func (payOnly) NameOf(attempt transfer.Reference) rail.PaymentName {
	return rail.PaymentName{Reference: "X/" + strings.ToUpper(strings.TrimPrefix(attempt.String(), transfer.ReferencePrefix))}
}

func (payOnly) AttemptNamed(text string) transfer.Reference {
	if rest, found := strings.CutPrefix(text, "X/"); found {
		return transfer.ParseReference(transfer.ReferencePrefix + strings.ToLower(rest))
	}
	return transfer.Reference{}
}

// hesitant can also inquire, but does not promise that a payment which it cannot find will never be paid.
type hesitant struct{ payOnly }

func (hesitant) Inquire(rail.Inquiry) connector.Call {
	return answering(rail.Outcome{Kind: rail.Unknown, Code: rail.NotFound})
}

func (hesitant) NotFoundIsFinal() bool { return false }

func answering(outcome rail.Outcome) connector.Call {
	return connector.Call{Endpoint: "in process", Send: func(context.Context) connector.Reply { return connector.Reply{Outcome: outcome} }}
}

// isoGateway is the far end of the ISO 20022 route. It finds no payment that it is asked about.
type isoGateway struct{ statementsFetched atomic.Int32 }

func (g *isoGateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch r.URL.Path {
	case "/payments":
		if p, _ := iso20022.ReadPayment(body); p.Memo != lost {
			_, _ = w.Write(iso20022.WriteStatus(p.PaymentName, ""))
			return
		}
		w.WriteHeader(http.StatusBadGateway)
	case "/inquiries":
		_, rest, _ := strings.Cut(string(body), "<OrgnlTxId>")
		reference, _, _ := strings.Cut(rest, "<")
		_, _ = w.Write(iso20022.WriteStatus(rail.PaymentName{Reference: reference}, rail.NoOriginal))
	case "/recalls":
		_, _ = io.WriteString(w, `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.029.001.09"><RsltnOfInvstgtn><Sts><Conf>PDCR</Conf></Sts></RsltnOfInvstgtn></Document>`)
	case "/recipient-checks":
		_, _ = io.WriteString(w, `{"holder_name": "김철수"}`)
	case "/statements":
		g.statementsFetched.Add(1)
		_, _ = io.WriteString(w, "date,reference,amount\n")
	}
}

func loadNetwork(t *testing.T, text string) (*routing.Network, connector.ByRoute, error) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "secret"), []byte(strings.Repeat("s", 32)), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "network.yaml"), []byte(text), 0o600))
	known := networkfile.Connectors()
	known["pay_only"] = func(*routing.Network, string) (connector.Connector, error) { return payOnly{}, nil }
	known["hesitant"] = func(*routing.Network, string) (connector.Connector, error) { return hesitant{}, nil }
	return networkfile.Load(filepath.Join(dir, "network.yaml"), known)
}

// bank is a ledger with the three routes, and one customer who has 10,000 won.
type bank struct {
	t          *testing.T
	pool       *pgxpool.Pool
	trail      audittrail.Trail
	iso        *isoGateway
	dispatcher *clearing.Dispatcher
	clearing.Inbound

	caller  session.Caller
	account ledger.Account
}

var origin = audit.BySystem("test")

func newBank(t *testing.T) bank {
	t.Helper()
	t.Parallel()
	b := bank{t: t, trail: audittrail.New([]byte("the audit key")), iso: &isoGateway{}}
	server := httptest.NewServer(b.iso)
	t.Cleanup(server.Close)
	network, connectors, err := loadNetwork(t, fmt.Sprintf(networkFile, server.URL))
	require.NoError(t, err)
	b.pool, err = postgres.Open(t.Context(), testbed.NewDatabase(t).WriterURL, "test", groupcommit.Connections+4)
	require.NoError(t, err)
	t.Cleanup(b.pool.Close)
	log := slog.New(slog.DiscardHandler)
	committer := groupcommit.Start(b.pool, b.trail, log)
	t.Cleanup(committer.Close)
	b.Inbound = clearing.Inbound{BankCode: ourBank, Network: network, Connectors: connectors, Pool: b.pool, Committer: committer, Log: log}
	b.dispatcher = &clearing.Dispatcher{BankCode: ourBank, Network: network, Gateway: gateway.NewClient(network, connectors, log), Committer: committer, Log: log}

	owner := id.New[id.Customer]()
	act := origin.Does("test", audit.On(owner))
	do(b, &onboarding.AddCustomer{Act: act, ID: owner, Name: "홍길동", Limits: limit.Default})
	device := do(b, &onboarding.EnrolFirstDevice{Act: act, NewDevice: onboarding.NewDevice{
		ID: id.New[id.Device](), Customer: owner, Enrolment: customer.Enrolment{Key: []byte("unused")},
	}})
	b.account = do(b, &onboarding.OpenAccount{Act: act, ID: id.New[id.Account](), Owner: owner, Currency: money.KRW, Numbers: onboarding.DrawNumbers()})
	b.caller = session.Caller{Session: token.Session{ID: id.New[id.Session](), Customer: owner, Device: device.ID}, CorrelationID: "test"}
	refusal, err := b.Credit(t.Context(), origin, "pay_only", rail.Payment{
		PaymentName: rail.PaymentName{Reference: "salary"}, Amount: 10_000, Currency: money.KRW,
		From: transfer.Party{Destination: transfer.Destination{BankCode: overPayOnly}},
		To:   transfer.Party{Destination: transfer.Destination{BankCode: ourBank, AccountNumber: b.account.Number}},
	})
	require.NoError(t, err)
	require.Empty(t, refusal)
	return b
}

func do[Result any](b bank, command book.Command[Result]) Result {
	b.t.Helper()
	result, err := groupcommit.Do(b.t.Context(), b.Committer, command)
	require.NoError(b.t, err)
	return result
}

// pay sends 1,000 won, and returns the transfer as the payment's own call leaves it.
func (b bank) pay(bankCode, memo string) transfer.Transfer {
	b.t.Helper()
	sent := do(b, &payment.Send{
		Rules: payment.Rules{Network: b.Network, Policy: &risk.Policy{}}, Caller: b.caller, Key: rand.Text(), Rail: transfer.Interbank,
		Request: transfer.Request{
			Source: b.account.ID, Destination: transfer.Destination{BankCode: bankCode, AccountNumber: "1234567890"}, Amount: 1000, Currency: money.KRW, Memo: memo,
		},
	})
	return b.dispatcher.Deliver(b.t.Context(), sent.Order, "test")
}

// inquireLate asks about a transfer as a worker does once the finality window has passed.
func (b bank) inquireLate(t transfer.Transfer) transfer.Transfer {
	b.dispatcher.Inquire(b.t.Context(), t, t.CreatedAt.Add(time.Hour))
	return b.stored(t)
}

func (b bank) stored(t transfer.Transfer) transfer.Transfer {
	b.t.Helper()
	t, err := tables.FindTransfer(b.t.Context(), b.pool, t.ID)
	require.NoError(b.t, err)
	return t
}

// money returns the customer's balance, and how much of it is not held.
func (b bank) money() [2]money.Amount {
	b.t.Helper()
	account, err := tables.FindCustomerAccount(b.t.Context(), b.pool, b.account.ID)
	require.NoError(b.t, err)
	return [2]money.Amount{account.Balance, account.Available()}
}

// startRecall is the command that does what approving a reversal to another bank does.
type startRecall id.Transfer

func (c startRecall) Need(needs *book.Needs) { book.Transfers.Need(needs, id.Transfer(c)) }

func (c startRecall) Decide(b *book.Book) (transfer.Transfer, error) {
	t := book.Transfers.Get(b, id.Transfer(c)).StartRecall(b.Now)
	book.Transfers.Put(b, t)
	return t, nil
}
