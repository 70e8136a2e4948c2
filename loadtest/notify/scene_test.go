// Package notify_test follows notifications from the running bank to the sandbox's inbox.
package notify_test

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // these tests mostly wait for leases and pauses to pass
	testbed.Main(m)
}

type scene struct {
	drive.Bank
	t     *testing.T
	serve func() *exec.Cmd // the write service, as the sandbox starts it
}

func shared(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	return scene{Bank: drive.On(t, testbed.SharedBank(t)), t: t}
}

func own(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	bank := testbed.NewBank(t)
	return scene{drive.On(t, bank), t, bank.WriteService.Command}
}

// restart runs the write service with flags on top of the sandbox's settings.
func (s scene) restart(flags ...string) {
	s.t.Helper()
	s.WriteService.Stop()
	s.WriteService.Command = func() *exec.Cmd {
		cmd := s.serve()
		cmd.Args = append(cmd.Args, flags...)
		return cmd
	}
	require.NoError(s.t, s.WriteService.Start(s.t.Context()))
}

func (s scene) setInbox(mode string) {
	s.t.Helper()
	require.NoError(s.t, s.Inbox.SetMode(mode))
}

// send returns the id of a transfer, however it stands.
func send(from *drive.Customer, to writeclient.Destination, amount int64) string {
	return drive.TransferIn(from.Send(rand.Text(), from.Request(to, amount))).TransferID
}

func otherBank(lastDigits string) writeclient.Destination {
	return writeclient.Destination{BankCode: "088", AccountNumber: "11012345" + lastDigits}
}

func idOf(transfer, kind string) string {
	return "ntf_" + strings.TrimPrefix(transfer, "trf_") + "_" + kind
}

func (s scene) list(t require.TestingT, params opsclient.ListNotificationsParams) []opsclient.Notification {
	read, err := s.Ops(drive.Support).ListNotificationsWithResponse(s.t.Context(), &params)
	require.NoError(t, err)
	require.Equal(t, "200", drive.Outcome(read))
	return read.JSON200.Items
}

// become waits until an operator sees exactly these kinds for a transfer, all with one status.
func (s scene) become(status, transfer string, kinds ...string) (seen []opsclient.Notification) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		seen = s.list(c, opsclient.ListNotificationsParams{TransferID: &transfer})
		var got []string
		for _, n := range seen {
			assert.Equal(c, status, n.Status, n.NotificationID)
			got = append(got, n.Kind)
		}
		assert.ElementsMatch(c, kinds, got)
	})
	return seen
}

// arrivals is "kind times_received/times_accepted" for each id that the inbox has for a transfer.
func (s scene) arrivals(transfer string) string {
	s.t.Helper()
	var lines []string
	for _, n := range s.Inbox.Read("", transfer).Items {
		kind := strings.TrimPrefix(n.Type, "transfer.")
		assert.Equal(s.t, idOf(transfer, kind), n.NotificationID)
		lines = append(lines, fmt.Sprintf("%s %d/%d", kind, n.TimesReceived, n.TimesAccepted))
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func (s scene) metrics(t require.TestingT) string { return drive.Metrics(t, s.Addresses.WriteMetrics) }

var watermarks = regexp.MustCompile(`wonjang_notification_watermark_timestamp_seconds\{.*\} (.*)`)

// awaitQuiet waits until every event so far has been consumed, and nothing is pending.
func (s scene) awaitQuiet() {
	s.t.Helper()
	now := float64(time.Now().UnixMilli()) / 1000
	drive.Eventually(s.t, func(c *assert.CollectT) {
		found := watermarks.FindAllStringSubmatch(s.metrics(c), -1)
		require.Len(c, found, 4, "one for each partition")
		for _, match := range found {
			reached, _ := strconv.ParseFloat(match[1], 64)
			require.Greater(c, reached, now)
		}
		assert.Empty(c, s.list(c, opsclient.ListNotificationsParams{Status: new("pending")}))
	})
}

// operatorActs is what a transfer's timeline says that operators did.
func (s scene) operatorActs(transfer string) (acts []string) {
	s.t.Helper()
	for _, item := range s.timeline(transfer, "operator") {
		act := fmt.Sprint(item["action"], " ", item["decision"])
		if reason, declined := item["reason"]; declined {
			act += fmt.Sprint(" ", reason)
		}
		acts = append(acts, act)
	}
	return acts
}

func (s scene) timeline(transfer, kind string) (items []map[string]any) {
	s.t.Helper()
	read := drive.Must(s.Ops(drive.Support).GetTimelineWithResponse(s.t.Context(), transfer))(s.t)
	require.Equal(s.t, "200", drive.Outcome(read))
	for _, item := range read.JSON200.Items {
		if item.Kind == kind {
			items = append(items, item.AdditionalProperties)
		}
	}
	return items
}

// books is every row that stands for money.
func (s scene) books() (rows string) {
	s.t.Helper()
	require.NoError(s.t, s.Ledger().QueryRow(s.t.Context(), `
		SELECT string_agg(row, E'\n' ORDER BY row) FROM (
			SELECT a::text FROM accounts a UNION ALL SELECT t::text FROM transfers t UNION ALL
			SELECT x::text FROM ledger_transactions x UNION ALL SELECT e::text FROM ledger_entries e) books (row)`).Scan(&rows))
	return rows
}
