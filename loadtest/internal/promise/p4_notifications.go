package promise

import "slices"

// toldBy has the statuses that a transfer can have once each kind of notification has been sent about it.
var toldBy = map[string][]string{
	"transfer.sent": {posted, reversed}, "transfer.received": {posted, reversed},
	"transfer.failed":   {failed},
	"transfer.returned": {reversed}, "transfer.reversed": {reversed},
}

// notificationsAreTrue requires that nobody is told of a result that the ledger lacks. It cannot
// require that everybody is told, since the faults destroy events.
func notificationsAreTrue(e Evidence, complain complain) {
	transfers := e.Ledger.byID()
	for _, n := range e.Inbox.Items {
		if !slices.Contains([]string{internal, interbank, incoming}, n.Data.Rail) || n.Data.TransferID == "" {
			continue
		}
		switch t, stored := transfers[n.Data.TransferID]; {
		case !stored:
			complain("%s was sent about %s, which is not in the ledger", n.Type, n.Data.TransferID)
		case !slices.Contains(toldBy[n.Type], t.Status):
			complain("%s was sent about %s, which is %s", n.Type, t.ID, t.Status)
		case n.Data.Amount != t.Amount:
			complain("%s said that %s was of %d, and not %d", n.Type, t.ID, n.Data.Amount, t.Amount)
		}
	}
}
