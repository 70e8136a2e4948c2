package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// A mishap is what happens to one request on its way to the bank.
type mishap func(w http.ResponseWriter, r *http.Request, bank http.Handler)

func loseReply(_ http.ResponseWriter, r *http.Request, bank http.Handler) {
	bank.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func cutReplyShort(w http.ResponseWriter, r *http.Request, bank http.Handler) {
	bank.ServeHTTP(httptest.NewRecorder(), r)
	w.Header().Set("Content-Length", "500")
	w.WriteHeader(http.StatusCreated)
}

func turnAway(status int, retryAfter string) mishap {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", retryAfter)
		http.Error(w, "<html>A proxy's own page</html>", status)
	}
}

// road lies between an app and the write service.
type road struct {
	mu       sync.Mutex
	mishaps  map[string][]mishap // by path, in turn
	arrivals map[string][]time.Time
}

func (r *road) timesOf(path string) []time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.arrivals[path]
}

func newApp(t *testing.T, bank drive.Bank, c *drive.Customer, config client.Config, mishaps map[string][]mishap) (*client.App, *road) {
	way := &road{mishaps: mishaps, arrivals: map[string][]time.Time{}}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: bank.Addresses.Write})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		way.mu.Lock()
		turn := len(way.arrivals[r.URL.Path])
		way.arrivals[r.URL.Path] = append(way.arrivals[r.URL.Path], time.Now())
		way.mu.Unlock()
		if planned := way.mishaps[r.URL.Path]; turn < len(planned) {
			planned[turn](w, r, forward)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	config.WriteURL, config.ReadURL, config.Device = server.URL, "http://"+bank.Addresses.Read, c.Device()
	config.HTTP = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}} // so that every retry is the app's own
	if config.Signatures == nil {
		config.Signatures = client.SignatureFolder(t.TempDir())
	}
	return client.NewApp(config), way
}

func TestTheGoClientSendsOnceWhateverIsLost(t *testing.T) {
	bank := setup(t)
	sender, recipient := bank.NewCustomer(1000), bank.NewCustomer(0)
	app, way := newApp(t, bank, sender, client.Config{Language: "en"}, map[string][]mishap{
		"/v1/sessions":  {loseReply},
		"/v1/transfers": {turnAway(http.StatusTooManyRequests, "2"), loseReply, cutReplyShort, turnAway(http.StatusBadGateway, "")},
	})

	sent, err := app.Send(t.Context(), client.NewKey(), sender.Request(recipient.Destination(), 300))

	require.NoError(t, err)
	assert.Equal(t, "Sent", sent.Message)
	assert.EqualValues(t, 700, drive.Must(app.Balance(t.Context(), sender.AccountID, sent.SourceVersion))(t).AvailableBalance)
	assert.EqualValues(t, 300, recipient.Account().LedgerBalance)
	tries := way.timesOf("/v1/transfers")
	require.Len(t, tries, 5)
	assert.GreaterOrEqual(t, tries[1].Sub(tries[0]), 2*time.Second)
}

func TestTheGoClientSaysWhenItDoesNotKnow(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender, recipient := bank.NewCustomer(1000), bank.NewCustomer(0)
	app, way := newApp(t, bank, sender, client.Config{Patience: time.Nanosecond}, map[string][]mishap{
		"/v1/transfers": {loseReply, turnAway(http.StatusForbidden, "")},
	})
	key, request := client.NewKey(), sender.Request(recipient.Destination(), 300)

	for range 2 {
		_, err := app.Send(ctx, key, request)
		require.ErrorIs(t, err, client.ErrUnresolved)
	}
	drive.Must(app.Send(ctx, key, request))(t)
	assert.EqualValues(t, 300, recipient.Account().LedgerBalance)
	assert.Len(t, way.timesOf("/v1/transfers"), 3)

	for amount, code := range map[int64]string{701: "insufficient_funds", 0: "invalid_request"} {
		_, err := app.Send(ctx, client.NewKey(), sender.Request(recipient.Destination(), amount))
		refusal, refused := errors.AsType[*client.Problem](err)
		require.True(t, refused)
		assert.Equal(t, code, refusal.Code)
		assert.NotErrorIs(t, err, client.ErrUnresolved)
	}
}

func TestTheGoClientRenewsItsTokenOnceForAllWhoNeedIt(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender := bank.NewCustomer(1000)
	app, way := newApp(t, bank, sender, client.Config{}, map[string][]mishap{"/v1/recipient-checks": {loseReply}})
	require.Equal(t, "204", drive.Result(app.Write.DeleteSessionWithResponse(ctx)))

	var requests sync.WaitGroup
	for range 8 {
		requests.Go(func() { assert.Equal(t, "200", drive.Result(app.Write.GetLimitsWithResponse(ctx))) })
	}
	requests.Wait()
	assert.Len(t, way.timesOf("/v1/sessions"), 2)

	_, err := app.Write.CheckRecipientWithResponse(ctx, sender.Destination())
	require.Error(t, err, "a POST with no key is not repeated")

	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).RevokeDeviceWithResponse(ctx, sender.CustomerID, sender.DeviceID)))
	_, err = app.Write.GetLimitsWithResponse(ctx)
	require.ErrorContains(t, err, "device_revoked")
}

func TestTheGoClientSignsOnlyWhatTheCustomerConfirms(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 1000, Trusted: new(false)})[0]
	errNo := errors.New("the customer said no")
	verdict := errNo
	app, _ := newApp(t, bank, sender, client.Config{Confirm: func(context.Context, writeclient.TransferRequest) error { return verdict }}, nil)
	unattended, _ := newApp(t, bank, sender, client.Config{}, nil)
	key, request := client.NewKey(), sender.Request(writeclient.Destination{BankCode: "088", AccountNumber: "１１０-555 0002"}, 300)

	_, err := unattended.Send(ctx, key, request)
	require.ErrorContains(t, err, "step_up_required")
	_, err = app.Send(ctx, key, request)
	require.ErrorIs(t, err, errNo)
	assert.EqualValues(t, 1000, sender.Account().AvailableBalance)

	verdict = nil
	open := drive.Must(app.Send(ctx, key, request))(t)
	assert.Equal(t, writeclient.StatusPOSTED, drive.Must(app.Await(ctx, open))(t).Status)
}

func TestTheGoClientAsksNoSecondTimeWhileASignedTryIsOut(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender, asked := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 1000, Trusted: new(false)})[0], 0
	arrive := func(w http.ResponseWriter, r *http.Request, bank http.Handler) { bank.ServeHTTP(w, r) }
	confirm := func(context.Context, writeclient.TransferRequest) error { asked++; return nil }
	app, _ := newApp(t, bank, sender, client.Config{Patience: time.Nanosecond, Confirm: confirm}, map[string][]mishap{
		"/v1/transfers": {arrive, turnAway(http.StatusGatewayTimeout, "")},
	})
	key, request := client.NewKey(), sender.Request(bank.NewCustomer(0).Destination(), 300)

	_, err := app.Send(ctx, key, request)
	require.ErrorIs(t, err, client.ErrUnresolved)
	assert.Equal(t, writeclient.StatusPOSTED, drive.Must(app.Send(ctx, key, request))(t).Status)
	assert.Equal(t, 1, asked)
}

func TestTheGoClientRepeatsABodyThatCanBeReadOnce(t *testing.T) {
	bank := setup(t)
	sender := bank.NewCustomer(1000)
	app, _ := newApp(t, bank, sender, client.Config{}, map[string][]mishap{"/v1/transfers": {loseReply}})
	body := io.MultiReader(bytes.NewReader(drive.Must(json.Marshal(sender.Request(bank.NewCustomer(0).Destination(), 300)))(t)))

	assert.Equal(t, "201", drive.Result(app.Write.CreateTransferWithBodyWithResponse(t.Context(),
		&writeclient.CreateTransferParams{IdempotencyKey: client.NewKey()}, "application/json", body)))
}

func TestTheGoClientKeepsASignatureAcrossARestart(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 1000, Trusted: new(false)})[0]
	folder, key, request := t.TempDir(), client.NewKey(), sender.Request(bank.NewCustomer(0).Destination(), 300)
	start := func(in string, verdict error, mishaps ...mishap) *client.App {
		app, _ := newApp(t, bank, sender, client.Config{
			Patience: time.Nanosecond, Signatures: client.SignatureFolder(in),
			Confirm: func(context.Context, writeclient.TransferRequest) error { return verdict },
		}, map[string][]mishap{"/v1/transfers": mishaps})
		return app
	}
	arrive := func(w http.ResponseWriter, r *http.Request, bank http.Handler) { bank.ServeHTTP(w, r) }

	_, err := start(folder, nil, arrive, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		saved, _ := os.ReadDir(folder)
		assert.Len(t, saved, 1, "a signature is saved before it is sent")
		w.WriteHeader(http.StatusGatewayTimeout)
	}).Send(ctx, key, request)
	require.ErrorIs(t, err, client.ErrUnresolved)

	errNo := errors.New("the customer said no")
	notAFolder := filepath.Join(folder, drive.Must(os.ReadDir(folder))(t)[0].Name())
	_, err = start(notAFolder, errNo).Send(ctx, key, request)
	require.ErrorIs(t, err, client.ErrUnresolved, "an app that cannot read its signatures does not ask")

	assert.Equal(t, writeclient.StatusPOSTED, drive.Must(start(folder, errNo).Send(ctx, key, request))(t).Status)
	assert.Empty(t, drive.Must(os.ReadDir(folder))(t))
}

func TestTheGoClientsSignaturesAreOnDiskByDefault(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	require.NoError(t, client.SignatureFolder("").Save("name", "signature"))
	named := client.SignatureFolder(filepath.Join(drive.Must(os.UserConfigDir())(t), "wonjang", "signatures"))
	assert.Equal(t, "signature", drive.Must(named.Load("name"))(t))
}

func TestTheGoClientTakesNoProxysWordForAResult(t *testing.T) {
	bank := setup(t)
	sender, recipient := bank.NewCustomer(1000), bank.NewCustomer(0)
	key, request := client.NewKey(), sender.Request(recipient.Destination(), 300)

	for _, status := range []int{200, 201, 202, 400, 403, 404, 422, 502, 504} {
		for _, body := range []string{`{"code": "Refused"}`, `null`, `<html>`} {
			app, _ := newApp(t, bank, sender, client.Config{Patience: time.Nanosecond}, map[string][]mishap{"/v1/transfers": {
				func(w http.ResponseWriter, r *http.Request, bank http.Handler) {
					bank.ServeHTTP(httptest.NewRecorder(), r)
					w.Header().Set("Content-Type", "application/json")
					w.WriteHeader(status)
					_, _ = io.WriteString(w, body)
				},
			}})
			_, err := app.Send(t.Context(), key, request)
			require.ErrorIs(t, err, client.ErrUnresolved, "%d %s", status, body)
		}
	}
	assert.EqualValues(t, 300, recipient.Account().LedgerBalance)
}
