package console

import (
	"cmp"
	"slices"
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
	items       []opsclient.OpenItem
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

	told = joined(" ", told, s.tellOfOpenItems(in))
	if t.Status != "POSTED" {
		return told
	}
	return joined(" ", told, cmp.Or(in.known("tell.recall", t.RecallStatus), in.known("tell.claim", s.claim.Status)))
}

// tellOfOpenItems says what the bank lent, what it took back, and what is still owed or unplaced.
func (s story) tellOfOpenItems(in tongue) string {
	t, outstanding := s.transfer, map[string]int64{}
	for _, item := range s.items {
		outstanding[item.Kind] += item.Outstanding
	}
	var lent, repaid int64
	if t.Status == "POSTED" {
		lent = t.Receivable
	}
	for _, e := range t.Entries {
		if (e.TransactionKind == "repayment" || e.TransactionKind == "recovery") && e.Direction == opsclient.DirectionDebit {
			repaid += e.Amount
		}
	}
	of := func(key string, amount int64) string {
		if amount == 0 {
			return ""
		}
		return in.say(key, in.money(amount, t.Currency))
	}
	return joined(" ", of("tell.lent", lent), of("tell.repaid", repaid), of("tell.owed", outstanding["advance"]), of("tell.suspended", outstanding["suspense"]))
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
	case t.Rail == "collection" || t.Rail == "placement":
		key = "tell." + t.Rail + "." + t.Status
	case t.Status == "REVERSED" && slices.ContainsFunc(s.items, func(item opsclient.OpenItem) bool { return item.Kind == "suspense" }):
		key = "tell.returned_to_bank"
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
