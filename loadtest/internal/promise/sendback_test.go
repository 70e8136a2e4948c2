package promise

import (
	"testing"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

func TestASendBackThatIsWrongIsCaught(t *testing.T) {
	sentBack := func(e *Evidence, id, status string, timesSettled int) {
		e.Ledger.Transfers = append(e.Ledger.Transfers, Transfer{ID: id, Key: Key{Text: id}, Status: status, Amount: 7, SendsBack: "back"})
		e.Network = append(e.Network, sandboxclient.NetworkPayment{TransferID: id, SendsBack: "back", Amount: 7, TimesSettled: timesSettled, Settled: timesSettled > 0})
	}
	lies{"more of credit back went back than came": func(e *Evidence) {
		e.Credits = append(e.Credits, Credit{Reference: "back on 2026-03-04", Amount: 7})
		sentBack(e, "first", posted, 1)
		sentBack(e, "second", posted, 1)
	}}.mustBreak(t, "P2")
	lies{
		"send-back freed is FAILED , and the network paid it":         func(e *Evidence) { sentBack(e, "freed", failed, 1) },
		"send-back assumed is POSTED , and the network never paid it": func(e *Evidence) { sentBack(e, "assumed", posted, 0) },
	}.mustBreak(t, "P5")
}
