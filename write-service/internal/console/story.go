package console

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/shared/mask"
)

// story is what a customer can be told of a transfer.
type story struct {
	transfer    opsclient.Transfer
	changed     time.Time // when it took its latest step
	failedFirst bool
	disputed    bool // the network's record differs from ours
	claim       opsclient.Claim
}

// tell returns words to read out to the customer.
func (s story) tell(in tongue) string {
	t := s.transfer
	key, other, at := s.gist()
	party := joined(" ", other.BankName, other.AccountNumber)
	if other.Name != "" {
		party += " (" + mask.Name(other.Name) + ")" // which is all that one customer may hear of another's
	}
	why := cmp.Or(in.known("why", t.Reason), in.say("why.other", t.Reason))
	told := in.say(key, in.money(t.Amount, t.Currency), party, in.spoken(at), why)

	switch {
	case t.Receivable > 0 && t.Status == "POSTED":
		told += " " + in.say("tell.lent", in.money(t.Receivable, t.Currency))
	case t.Receivable > 0:
		told += " " + in.say("tell.repaid", in.money(t.Receivable, t.Currency))
	}
	if t.Status != "POSTED" {
		return told
	}
	return joined(" ", told, cmp.Or(in.known("tell.recall", t.RecallStatus), in.known("tell.claim", s.claim.Status)))
}

// gist chooses the main sentence, and the party and the time that it names.
func (s story) gist() (key string, other opsclient.Party, at time.Time) {
	t := s.transfer
	key, other, at = "tell."+t.Status, given(t.To), s.changed
	switch {
	case s.disputed || t.Attention == "contradicted" || t.Attention == "return_refused":
		key = "tell.disputed"
	case t.Rail == "incoming":
		key, other = "tell.incoming."+t.Status, given(t.From)
	case t.Rail == "adjustment" && t.Status == "POSTED":
		key = "tell.adjustment.credit"
		if other.Name == "" { // only the bank's own accounts have no holder
			key = "tell.adjustment.debit"
		}
	case t.Rail != "internal" && t.Rail != "interbank":
		key = "tell.own." + t.Status
	case t.Status == "RESERVED" && t.Hold != "" && len(t.Attempts) == 0:
		key, at = "tell."+t.Hold, given(t.ExecuteAt)
	case t.Status == "POSTED" && s.failedFirst:
		key = "tell.paid_late"
	}
	if texts[key] == nil {
		key = "tell.VALIDATED"
	}
	return key, other, at
}
