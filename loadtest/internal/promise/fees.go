package promise

// The fees of a round's bank.
const (
	InterbankFee  = 30
	FreeEachMonth = 10 // of the transfers to other banks

	InternalFee     = 7
	InternalFeeFrom = 900
)

// Price returns the fee of a payment that is not one of the month's free transfers.
func (p Payment) Price() int64 {
	switch {
	case p.Bank != "":
		return InterbankFee
	case p.Amount >= InternalFeeFrom && !p.OwnMove:
		return InternalFee
	}
	return 0
}

// feesAreAsAgreed is P12 for max_fee: a transfer pays its price, or is one of the month's
// free ones. It never pays more than its sender agreed to, and keeps no fee if it fails.
func feesAreAsAgreed(e Evidence, complain complain) {
	transfers := e.Ledger.byKey()
	for _, p := range e.Payments {
		switch t, found := transfers[p.Key]; {
		case !found:
		case t.Fee > p.MaxFee:
			complain("%s has a fee of %d, and its sender agreed to %d", t.ID, t.Fee, p.MaxFee)
		case t.Reason == "fee_exceeds_max" && p.MaxFee >= p.Price():
			complain("%s was declined for its fee, which its sender had agreed to", t.ID)
		case t.Fee > 0 && (t.Status == failed || t.Free):
			complain("%s has failed or is free, and has a fee of %d", t.ID, t.Fee)
		case t.Status == failed, t.Free:
		case t.Status == reversed && t.Fee == 0: // it was free, and has given its place back
		case t.Fee != p.Price():
			complain("%s has a fee of %d, and its price is %d", t.ID, t.Fee, p.Price())
		}
	}
}

// freeTransfersAreCounted is P3 for the month's free transfers: nobody has more of them,
// or pays before they can have used them up, and one that fails or comes back uses none.
func freeTransfersAreCounted(e Evidence, complain complain) {
	free, sent, charged := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, t := range e.Ledger.Transfers {
		if t.Rail == interbank {
			sent[t.From]++
			charged[t.From] = charged[t.From] || t.Fee > 0
		}
		if !t.Free {
			continue
		}
		if free[t.From]++; t.Rail != interbank || t.Status == failed || t.Status == reversed {
			complain("%s is %s and %s, and counts as a free transfer", t.ID, t.Rail, t.Status)
		}
	}
	for account := range sent {
		if free[account] > FreeEachMonth {
			complain("%s has had %d free transfers", account, free[account])
		}
		if charged[account] && sent[account] <= FreeEachMonth {
			complain("%s has paid a fee within its first %d transfers", account, sent[account])
		}
	}
}

// feeIncomeAddsUp is P1 for fees: the bank has those of the transfers that stand, and no others.
func feeIncomeAddsUp(e Evidence, complain complain) {
	var earned int64
	for _, t := range e.Ledger.Transfers {
		if t.Status == posted {
			earned += t.Fee
		}
	}
	if earned != e.Ledger.FeeIncome {
		complain("fee income is %d, and the posted transfers' fees come to %d", e.Ledger.FeeIncome, earned)
	}
}

// ownMovesMeetNoLimit is the other side of P3: money that stays with its owner is not limited, and uses no limit up.
func ownMovesMeetNoLimit(e Evidence, complain complain) {
	transfers := e.Ledger.byKey()
	for _, p := range e.Payments {
		if t := transfers[p.Key]; p.OwnMove && (t.UsageDay != "" || t.Reason == "limit_exceeded") {
			complain("%s is between a customer's own accounts, and met their limits", t.ID)
		}
	}
}
