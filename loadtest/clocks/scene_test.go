// Package clocks moves the clocks of a running bank: PostgreSQL's, the services', or both.
package clocks

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// world is a bank whose clocks can be moved.
type world struct {
	*sandbox.Bank
	database, services sandbox.FalseClock
}

func newWorld(t *testing.T) world {
	t.Helper()
	testbed.Slow(t)
	w := world{services: sandbox.FalseClock(filepath.Join(t.TempDir(), "clock"))}
	t.Setenv("FALSE_CLOCK", string(w.services))
	w.Bank = testbed.NewBankOf(t, programsWithFalseClocks(t), func(file *sandbox.NetworkFile) {
		for _, route := range file.Routes {
			route.GatewayTimeout, route.CallTimeout = time.Second, 2*time.Second
			route.FinalityWindow = 8 * time.Hour // so that only a clock which is believed can make "not found" final
		}
	})
	clock, err := w.FalsifyPostgresClock(t.Context())
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip(err)
	}
	w.database = drive.Must(clock, err)(t)
	return w
}

func programsWithFalseClocks(t *testing.T) string {
	t.Helper()
	const falseMachine = "loadtest/clocks/testdata/false_machine.go"
	sound, dir := testbed.Programs(t), t.TempDir()
	overlay := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(overlay, drive.Must(json.Marshal(map[string]map[string]string{
		"Replace": {"write-service/cmd/write-service/false_machine.go": falseMachine, "read-service/cmd/read-service/false_machine.go": falseMachine},
	}))(t), 0o600))
	require.NoError(t, testbed.BuildServices(dir, "-overlay", overlay))
	require.NoError(t, os.Symlink(filepath.Join(sound, "wonjang-sandbox"), filepath.Join(dir, "wonjang-sandbox")))
	return dir
}

// scene is what a wrong clock could spoil.
type scene struct {
	drive.Bank
	world  world
	t      *testing.T
	ledger *pgx.Conn

	payer, payee     *drive.Customer
	delayed, unknown string // transfers: one that is due in an hour, and one that the network has lost
	daysClosed       int
}

func (w world) newScene(t *testing.T) *scene {
	t.Helper()
	s := &scene{Bank: drive.On(t, w.Bank), world: w, t: t}
	t.Cleanup(func() { s.setClocks(0, 0) })
	s.ledger = s.Ledger()
	s.awaitTrue(`SELECT heartbeat > now() - interval '1 s' FROM ledger_state`)
	s.awaitTrue(`SELECT last_success_at IS NOT NULL FROM jobs WHERE name = 'settlement'`)
	s.payer, s.payee = s.NewCustomer(1_000_000), s.NewCustomer(0)

	later := s.payer.Request(s.payee.Destination(), 100)
	later.ExecuteAt = new(time.Now().Add(time.Hour))
	s.delayed = s.accepted(later)
	s.unknown = s.accepted(s.payer.Request(writeclient.Destination{BankCode: "088", AccountNumber: "110-123-450003"}, 100))
	s.awaitStatus(s.unknown, "UNKNOWN")
	s.awaitFromRedis(s.payer)
	s.daysClosed = value[int](s, `SELECT count(*) FROM settlement_days`)
	return s
}

func (s *scene) accepted(request writeclient.TransferRequest) string {
	s.t.Helper()
	sent := s.payer.Send(rand.Text(), request)
	require.Equal(s.t, "202", drive.Outcome(sent))
	return sent.JSON202.TransferID
}

func (s *scene) setClocks(database, services time.Duration) {
	s.t.Helper()
	require.NoError(s.t, s.world.database.Set(database))
	require.NoError(s.t, s.world.services.Set(services))
}

func value[T any](s *scene, query string, args ...any) (v T) {
	s.t.Helper()
	require.NoError(s.t, s.ledger.QueryRow(s.t.Context(), query, args...).Scan(&v))
	return v
}

func (s *scene) exec(query string, args ...any) {
	s.t.Helper()
	drive.Must(s.ledger.Exec(s.t.Context(), query, args...))(s.t)
}

func (s *scene) awaitTrue(query string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		var holds bool
		require.NoError(c, s.ledger.QueryRow(s.t.Context(), query).Scan(&holds))
		assert.True(c, holds, query)
	})
}

func (s *scene) status(t require.TestingT, transfer string) string {
	read, err := s.Ops(drive.Support).GetTransferWithResponse(s.t.Context(), transfer)
	require.NoError(t, err)
	require.NotNil(t, read.JSON200, "%s", read.Body)
	return read.JSON200.Status
}

func (s *scene) awaitStatus(transfer, want string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, want, s.status(c, transfer)) })
}

func (s *scene) pay(key string) string {
	return drive.Result(s.payer.TrySend(key, s.payer.Request(s.payee.Destination(), 1000)))
}

func (s *scene) awaitPaid(key string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, "201", s.pay(key)) })
}

func (s *scene) balance(of *drive.Customer) (*readclient.GetBalanceReply, error) {
	return of.Read().GetBalanceWithResponse(s.t.Context(), of.AccountID, nil)
}

func (s *scene) awaitNoBalance() {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, "503 unavailable", drive.Result(s.balance(s.payer))) })
}

// awaitFromRedis waits until Redis serves a balance as fresh, and as of the true time.
func (s *scene) awaitFromRedis(of *drive.Customer) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := s.balance(of)
		require.NoError(c, err)
		require.NotNil(c, read.JSON200, "%s", read.Body)
		assert.Equal(c, readclient.BalanceSourceProjection, read.JSON200.Source)
		assert.False(c, read.JSON200.Stale)
		assert.WithinDuration(c, time.Now(), read.JSON200.AsOf, time.Minute)
	})
}

// wrongReadings returns the counter that the alert watches, of the write service and the read service.
func (s *scene) wrongReadings(t require.TestingT, clock string) (counts [2]float64) {
	series := regexp.MustCompile(`wonjang_clock_wrong_readings_total\{clock="` + clock + `"\} (\S+)`)
	for i, address := range []string{s.Addresses.WriteMetrics, s.Addresses.ReadMetrics} {
		if found := series.FindStringSubmatch(drive.Metrics(t, address)); found != nil {
			counts[i], _ = strconv.ParseFloat(found[1], 64)
		}
	}
	return counts
}

// awaitAlarm waits until both services have found a clock wrong once more.
func (s *scene) awaitAlarm(clock string) {
	s.t.Helper()
	before := s.wrongReadings(s.t, clock)
	drive.Eventually(s.t, func(c *assert.CollectT) {
		for i, count := range s.wrongReadings(c, clock) {
			assert.Greater(c, count, before[i])
		}
	})
}

// refusesAll keeps asking for long enough that every loop of a worker has had several turns.
func (s *scene) refusesAll(key string) {
	s.t.Helper()
	for began := time.Now(); time.Since(began) < 1500*time.Millisecond; time.Sleep(300 * time.Millisecond) {
		assert.Equal(s.t, "503 unavailable", s.pay(key))
		assert.Equal(s.t, "503 unavailable", drive.Result(s.Ops(drive.Maker).FreezeAccountWithResponse(s.t.Context(), s.payee.AccountID)))
		_, err := s.payer.Device().SignIn(s.t.Context(), s.payer.Write())
		assert.Error(s.t, err, "a sign-in")
	}
}

// startsElsewhere starts a write service as if on a machine of its own, and reports whether it is ready in time.
func (s *scene) startsElsewhere(within time.Duration) (address string, ready bool) {
	s.t.Helper()
	s.t.Setenv("FALSE_BOOT", rand.Text())
	defer s.t.Setenv("FALSE_BOOT", "")
	ctx, cancel := context.WithTimeout(s.t.Context(), within)
	defer cancel()
	added, err := s.AddService(ctx, sandbox.WriteProgram)
	require.NotNil(s.t, added, "%v", err)
	s.t.Cleanup(added.Stop)
	return added.Address, err == nil
}

// wrongTimes lists the columns that have a time from more than some hours away. No
// time of a sound scene is: the ledger is new, and its longest wait is an hour.
func (s *scene) wrongTimes() (found []string) {
	s.t.Helper()
	rows, _ := s.ledger.Query(s.t.Context(), `
		SELECT table_name || '.' || column_name,
		       format('SELECT EXISTS (SELECT FROM %I WHERE abs(extract(epoch FROM %I) - extract(epoch FROM now())) > 8.5 * 3600)', table_name, column_name)
		FROM information_schema.columns WHERE table_schema = 'public' AND data_type = 'timestamp with time zone'
		  AND (table_name, column_name) NOT IN (('console_sessions', 'expires_at'), ('operators', 'token_expires_at'))`)
	columns := drive.Must(pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Name, Query string }]))(s.t)
	require.Greater(s.t, len(columns), 20)
	for _, column := range columns {
		if value[bool](s, column.Query) {
			found = append(found, column.Name)
		}
	}
	// An id begins with its time, in milliseconds.
	if value[bool](s, `SELECT EXISTS (SELECT FROM audit_events
		WHERE abs(('x' || left(replace(id::text, '-', ''), 12))::bit(48)::bigint / 1000 - extract(epoch FROM now())) > 3600)`) {
		found = append(found, "audit_events.id")
	}
	return found
}

// showsNoTrace is for when the clocks are right again.
func (s *scene) showsNoTrace() {
	s.t.Helper()
	s.awaitPaid(rand.Text())
	assert.Equal(s.t, s.daysClosed, value[int](s, `SELECT count(*) FROM settlement_days`), "days closed")
	assert.Equal(s.t, "UNKNOWN", s.status(s.t, s.unknown), `"not found" is not final yet`)
	assert.Equal(s.t, "200", drive.Result(s.payer.Write().CancelTransferWithResponse(s.t.Context(), s.delayed, nil)))
	s.awaitTrue(`SELECT heartbeat BETWEEN now() - interval '1 s' AND now() FROM ledger_state`)
	require.Empty(s.t, s.wrongTimes())
	s.awaitFromRedis(s.payer)
	s.CheckBooks()
}

// redisGoesStale stops the events, and then empties an account and revokes its device.
// A time from the future in Redis would keep both from the customer.
func (s *scene) redisGoesStale() {
	s.t.Helper()
	s.Broker.Pause()
	defer s.Broker.Resume()
	s.payer.Pay(s.payee, 900_000)
	left := s.payer.Account().LedgerBalance
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := s.balance(s.payer)
		require.NoError(c, err)
		require.NotNil(c, read.JSON200, "%s", read.Body)
		assert.Equal(c, left, read.JSON200.LedgerBalance)
	})
	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Maker).RevokeDeviceWithResponse(s.t.Context(), s.payer.CustomerID, s.payer.DeviceID)))
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, "401 device_revoked", drive.Result(s.balance(s.payer))) })
}

func (s *scene) run(args ...string) (string, error) {
	output, err := s.Command(s.t.Context(), sandbox.WriteProgram, args...).CombinedOutput()
	return string(output), err
}
