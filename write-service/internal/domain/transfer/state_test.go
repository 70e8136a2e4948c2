package transfer

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

var created = time.Date(2026, 8, 16, 9, 0, 0, 0, time.UTC)

func TestEveryEventInEveryStatus(t *testing.T) {
	t.Parallel()
	const no Status = ""
	events := [...]Event{Validate, Decline, Post, Reserve, Confirm, Reject, MarkUnknown, Reverse, PaidLate}
	table := map[Status][len(events)]Status{
		Received:  {Validated, Failed, no, no, no, no, no, no, no},
		Validated: {no, no, Posted, Reserved, no, no, no, no, no},
		Reserved:  {no, no, Posted, no, Posted, Failed, Unknown, no, no},
		Unknown:   {no, no, no, Reserved, Posted, Failed, no, no, no},
		Posted:    {no, no, no, no, no, no, no, Reversed, no},
		Failed:    {no, no, no, no, no, no, no, no, Posted},
		Reversed:  {no, no, no, no, no, no, no, no, no},
	}
	require.Len(t, table, len(Statuses))

	allowed := 0
	for from, row := range table {
		for i, want := range row {
			got, err := Transfer{Steps: []Step{{To: from}}}.Apply(created, "", events[i])
			if want == no {
				require.Error(t, err, "%s, %s", from, events[i])
				continue
			}
			require.NoError(t, err)
			assert.Equal(t, want, got.Status(), "%s, %s", from, events[i])
			allowed++
		}
	}
	assert.Len(t, transitions, allowed, "a transition is missing from this test")
}

func TestOpenStatuses(t *testing.T) {
	t.Parallel()
	var open []Status
	for _, status := range Statuses {
		if status.Open() {
			open = append(open, status)
		}
	}
	// The partial index of open transfers, and the query that uses it, list these too.
	assert.Equal(t, []Status{"RECEIVED", "VALIDATED", "RESERVED", "UNKNOWN"}, open)
}

func TestEachStepKeepsItsTimeAndReason(t *testing.T) {
	t.Parallel()
	later := created.Add(time.Minute)
	held, err := Receive(Key{}, Request{}, Interbank, created).Apply(created, "", Validate, Reserve)
	require.NoError(t, err)
	failed, err := held.Apply(later, "rail_rejected", Reject)
	require.NoError(t, err)

	assert.Equal(t, []Step{{To: Received}, {To: Validated}, {To: Reserved}, {To: Failed, At: later, Reason: "rail_rejected"}}, failed.Steps)
	assert.Equal(t, Reason("rail_rejected"), failed.Reason())
	assert.Equal(t, later, failed.UpdatedAt)
}

func TestApplyLeavesItsReceiverAlone(t *testing.T) {
	t.Parallel()
	held := Transfer{Steps: append(make([]Step, 0, 8), Step{To: Reserved})} // with room that two results could share
	posted, err := held.Apply(created, "", Confirm)
	require.NoError(t, err)
	_, err = held.Apply(created, "", Reject, Confirm)
	require.Error(t, err)

	assert.Equal(t, Reserved, held.Status())
	assert.Equal(t, Posted, posted.Status())
}

func TestOnlyTheBanksFailuresAreWorthRetrying(t *testing.T) {
	t.Parallel()
	for reason, want := range map[Reason]bool{
		"rail_unavailable": true, "not_processed": true,
		"rail_rejected": false, "insufficient_funds": false, "limit_exceeded": false, "cancelled": false,
	} {
		assert.Equal(t, want, reason.Retryable(), reason)
	}
}

// A return that overtakes its confirmation takes both steps in one commit.
func ExampleTransfer_Apply() {
	t := Receive(Key{Text: "lunch"}, Request{Amount: 50_000}, Interbank, created)
	t, _ = t.Apply(created, "", Validate, Reserve)
	t, _ = t.Apply(created.Add(2*time.Second), "timeout", MarkUnknown)
	fmt.Println(t.Status(), "-", t.Message(wording.English))

	t, _ = t.Apply(created.Add(5*time.Second), "returned", Confirm, Reverse)
	fmt.Println(t.Status(), "-", t.Message(wording.English))
	// Output:
	// UNKNOWN - Confirming, do not send again
	// REVERSED - Returned
}
