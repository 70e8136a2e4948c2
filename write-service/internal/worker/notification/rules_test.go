package notification

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

var nine = time.Date(2026, 8, 16, 9, 0, 0, 0, time.UTC)

// story returns a transfer between two customers, with a step each second.
func story(statuses string) transferState {
	s := transferState{sender: id.Customer{1}, recipient: id.Customer{2}}
	s.ID, s.Source, s.DestinationAccount, s.CreatedAt = id.Transfer{3}, id.Account{4}, id.Account{5}, nine
	s.Amount, s.Currency, s.Rail, s.Memo, s.Destination.AccountNumber = 30000, "KRW", transfer.Internal, "a private memo", "110123456789"
	for i, status := range strings.Fields(statuses) {
		s.Steps = append(s.Steps, transfer.Step{To: transfer.Status(status), At: nine.Add(time.Duration(i) * time.Second), Reason: "why"})
	}
	return s
}

func kindsOf(s transferState) string {
	var owed []string
	for _, n := range s.owed() {
		if !n.superseded {
			owed = append(owed, string(n.ID.Kind))
		}
	}
	return strings.Join(owed, " ")
}

func TestWhatIsOwedFollowsFromTheSteps(t *testing.T) {
	for steps, want := range map[string]string{
		"RECEIVED":                                    "",
		"RECEIVED VALIDATED RESERVED UNKNOWN":         "",
		"RECEIVED FAILED":                             "failed",
		"RECEIVED VALIDATED POSTED":                   "sent received",
		"RECEIVED VALIDATED RESERVED POSTED REVERSED": "sent received returned reversed",
		"RECEIVED VALIDATED RESERVED FAILED POSTED":   "sent received",
	} {
		assert.Equal(t, want, kindsOf(story(steps)), steps)
	}

	fromTheBank, toAnotherBank := story("POSTED REVERSED"), story("POSTED REVERSED")
	fromTheBank.sender, toAnotherBank.recipient = id.Customer{}, id.Customer{}
	assert.Equal(t, "received reversed", kindsOf(fromTheBank))
	assert.Equal(t, "sent returned", kindsOf(toAnotherBank))
}

func TestANotificationIsTheSameWhateverHappenedSince(t *testing.T) {
	assert.Equal(t, story("RECEIVED POSTED").owed(), story("RECEIVED POSTED REVERSED").owed()[:2])
}

func TestABodyHoldsOnlyIDsAndTheAmount(t *testing.T) {
	body, err := story("RECEIVED VALIDATED POSTED").owed()[1].body()
	require.NoError(t, err)
	assert.JSONEq(t, `{"type": "transfer.received", "timestamp": "2026-08-16T09:00:02Z", "data": {
		"transfer_id": "trf_0c000000000000000000000000", "customer_id": "cus_08000000000000000000000000",
		"account_id": "acc_0m000000000000000000000000", "amount": 30000, "currency": "KRW", "rail": "internal"}}`, string(body))
}

func TestAnIDHasOneSpelling(t *testing.T) {
	const text = "ntf_0c000000000000000000000000_returned"
	parsed, err := ParseID(text)
	require.NoError(t, err)
	assert.Equal(t, ID{id.Transfer{3}, Returned}, parsed)
	assert.Equal(t, text, parsed.String())
	for _, bad := range []string{"", text[4:], text[:30], text + "_", strings.ToUpper(text), "ntf_0c_sent"} {
		_, err := ParseID(bad)
		assert.Error(t, err, bad)
	}
}

func TestPausesRunOut(t *testing.T) {
	backoff, busy := Backoff{time.Second, time.Minute}, answer{status: 429}
	assert.Equal(t, new(time.Second), backoff.after(1, busy, 0))
	assert.Equal(t, new(75*time.Second), backoff.after(2, answer{failure: "timeout"}, 1))
	assert.Nil(t, backoff.after(3, busy, 0))
	assert.NotNil(t, backoff.after(1, answer{status: 401}, 0), "a wrong secret can be put right")
	assert.Nil(t, backoff.after(1, answer{status: 422}, 0))
}
