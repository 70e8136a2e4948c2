package telling

import (
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// tellings chooses who is told, and which sentences.
func (s Story) tellings() []telling {
	t, from, to := s.Transfer, s.View.From, s.View.To
	status := string(t.Status())
	holder := func(own opsmodel.Party, key string, more ...sentence) []telling {
		return []telling{{party: opsmodel.TellingPartyHolder, own: own, other: to, sentences: append([]sentence{{key: key}}, more...)}}
	}
	switch {
	case t.Rail == transfer.Internal, t.Rail == transfer.Interbank:
		return s.ofPayment()
	case t.Rail == transfer.Incoming:
		return []telling{s.toRecipient()}
	case t.Rail == transfer.SendBack && isCustomers(from):
		key := "send_back." + status
		if s.suspended() {
			key = "send_back.suspended"
		}
		return holder(from, key, append(s.ofOpenItems(), onlyIf(s.disputed(), "also_disputed"))...)
	case t.Rail == transfer.Adjustment && isCustomers(from):
		return holder(from, "debit."+status)
	case t.Rail == transfer.Adjustment:
		return holder(to, "credit."+status)
	case t.Rail == transfer.Collection:
		return holder(from, "collection")
	case t.Rail == transfer.Placement:
		return holder(to, "placement")
	}
	return []telling{{party: opsmodel.TellingPartyNobody, sentences: []sentence{{key: "own"}}}}
}

// isCustomers tells a customer's account from the bank's own, which have names in place of numbers.
func isCustomers(p opsmodel.Party) bool {
	return !p.AccountID.IsZero() && strings.ContainsAny(p.AccountNumber, "0123456789")
}

func onlyIf(holds bool, key string) sentence {
	if !holds {
		return sentence{}
	}
	return sentence{key: key}
}

// ofPayment is for a transfer that a customer, or their delegate, has sent.
func (s Story) ofPayment() []telling {
	t, from, to := s.Transfer, s.View.From, s.View.To
	main := []sentence{{key: "payer." + s.payersState()}, s.ofFee()}
	owner := telling{party: opsmodel.TellingPartySender, own: from, other: to, sentences: slices.Concat(main, s.ofOpenItems())}
	if !t.StandingOrder.IsZero() {
		owner.voice, owner.sentences = "standing", append(owner.sentences, s.ofStandingOrder())
	}
	if t.Status() == transfer.Posted {
		// A recall says more than the claim that led to it, unless that claim has been given up.
		news := "payer.recall." + string(t.RecallStatus())
		if t.RecallStatus() == "" || s.Claim.Repayment() == claim.Unrecovered {
			news = "payer.claim." + s.claimsState()
		}
		owner.sentences = append(owner.sentences, sentence{key: news})
	}
	all := []telling{owner}
	if !t.Delegation.IsZero() { // the owner's debts and claims are not the delegate's to hear
		all[0].party, all[0].voice = opsmodel.TellingPartyOwner, "owner_of_delegated"
		all = append(all, telling{party: opsmodel.TellingPartyDelegate, other: to, voice: "delegate", sentences: main})
	}
	if isCustomers(to) && to.AccountID != from.AccountID {
		all = append(all, s.toRecipient())
	}
	return all
}

func (s Story) payersState() string {
	switch t := s.Transfer; {
	case s.disputed():
		return "disputed"
	case t.Withheld():
		return "withheld"
	case s.suspended():
		return "suspended"
	case s.held():
		return string(t.Hold)
	case t.Status() == transfer.Posted && t.NetworkState.BankPaid:
		return "paid_by_bank"
	case t.Status() == transfer.Posted && s.failedFirst():
		return "paid_late"
	default:
		return string(t.Status())
	}
}

func (s Story) ofFee() sentence {
	if s.Transfer.Fee == 0 {
		return sentence{}
	}
	return sentence{"fee." + string(s.Transfer.Status()), s.Transfer.Fee}
}

// ofStandingOrder says whether the customer has to make a failed payment themselves.
func (s Story) ofStandingOrder() sentence {
	switch {
	case s.payersState() != string(transfer.Failed):
		return sentence{}
	case s.RetryAt != nil:
		return sentence{key: "order.will_retry"}
	case s.PaidOnRetry:
		return sentence{key: "order.paid_on_retry"}
	}
	return sentence{key: "order.given_up"}
}

// suspended reports whether the money came back whole, and its account could not take it.
func (s Story) suspended() bool {
	refund := s.Transfer.NetworkState.Refund
	return s.Transfer.Status() == transfer.Reversed && (refund != nil && refund.Suspended ||
		slices.ContainsFunc(s.Items, func(item openitem.Item) bool { return item.Kind == openitem.Suspense }))
}

func (s Story) claimsState() string {
	if s.Claim.Repayment() == claim.Unrecovered {
		return string(claim.Unrecovered)
	}
	return string(s.Claim.Status)
}

// toRecipient is for the customer whom a transfer pays, or was meant to.
func (s Story) toRecipient() telling {
	t, from := s.Transfer, s.View.From
	from.AccountNumber = strings.ToValidUTF8(mask.AccountNumber(from.AccountNumber), "") // a recipient was never given it, and another bank may put anything in it
	told := telling{party: opsmodel.TellingPartyRecipient, own: s.View.To, other: from}
	state := "nothing" // until money comes, only an escrow is the recipient's to know of
	switch status := t.Status(); {
	case t.RefusedCredit():
		state = "refused." + string(t.Rail)
	case status == transfer.Posted, status == transfer.Reversed:
		state = string(status)
	case !t.Recipient.IsZero() && status == transfer.Failed:
		state = "escrow_failed"
	case !t.Recipient.IsZero():
		state = "escrow"
	}
	told.sentences = []sentence{{key: "recipient." + state}}
	if t.Status() != transfer.Posted {
		return told
	}
	for _, back := range s.View.SendBacks {
		told.sentences = append(told.sentences, sentence{key: "recipient.sent_back." + back.Status})
	}
	told.sentences = append(told.sentences, onlyIf(s.Claim.Status != "", "recipient.claim."+s.claimsState()))
	return told
}

// ofOpenItems says what the bank lent, what it took back, and what is still owed or unplaced.
func (s Story) ofOpenItems() []sentence {
	outstanding := map[openitem.Kind]money.Amount{}
	for _, item := range s.Items {
		if !item.Customer.IsZero() {
			outstanding[item.Kind] += item.Outstanding
		}
	}
	var lent, repaid money.Amount
	if s.Transfer.Status() == transfer.Posted && !s.Transfer.NetworkState.BankPaid {
		lent = s.Transfer.NetworkState.Receivable
	}
	for _, e := range s.View.Entries {
		if kind := ledger.Kind(e.TransactionKind); (kind == ledger.Repayment || kind == ledger.Recovery) && e.Direction == opsmodel.DirectionDebit {
			repaid += e.Amount
		}
	}
	all := []sentence{{"lent", lent}, {"repaid", repaid}, {"owed", outstanding[openitem.Advance]}, {"unplaced", outstanding[openitem.Suspense]}}
	return slices.DeleteFunc(all, func(each sentence) bool { return each.amount == 0 })
}
