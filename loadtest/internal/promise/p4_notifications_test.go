package promise

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

func notified(kind, transfer string, amount int64) func(*Evidence) {
	return func(e *Evidence) {
		data := sandboxclient.NotificationData{TransferID: transfer, Rail: internal, Amount: amount}
		e.Inbox.Items = append(e.Inbox.Items, sandboxclient.Notification{Type: kind, Data: data})
	}
}

func TestAFalseNotificationIsCaught(t *testing.T) {
	e := sound()
	notified("transfer.sent", "lunch", 30)(&e)
	notified("transfer.failed", "denied", 25)(&e)
	assert.Empty(t, Check(e))

	lies{
		"about dinner, which is not in the ledger": notified("transfer.sent", "dinner", 30),
		"about denied, which is FAILED":            notified("transfer.sent", "denied", 25),
		"about lunch, which is POSTED":             notified("transfer.failed", "lunch", 30),
		"lunch was of 31, and not 30":              notified("transfer.received", "lunch", 31),
	}.mustBreak(t, "P4")
}
