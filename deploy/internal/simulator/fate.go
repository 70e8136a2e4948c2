package simulator

import (
	"cmp"
	"time"
)

// fate is what the network does with one arrival of a payment.
type fate string

const (
	settle          fate = "settle"
	reject          fate = "reject"
	settleSilently  fate = "settle_silently"
	lose            fate = "lose"
	settleLater     fate = "settle_later"
	settleAndReset  fate = "settle_and_reset"
	settleAndReturn fate = "settle_and_return"
	settleAndFail   fate = "settle_and_fail"
	settleAndDeny   fate = "settle_and_deny"
	settleAndEvade  fate = "settle_and_evade"
	tooLate         fate = "too_late"
	wrongCurrency   fate = "wrong_currency"
	duplicate       fate = "duplicate" // of a return, which is taken once for each id
)

var fateByEnding = map[string]fate{
	"0001": reject,
	"0002": settleSilently,
	"0003": lose,
	"0004": settleLater,
	"0005": settleAndReset,
	"0006": settleAndReturn,
	"0007": settleAndFail,
	"0008": settleAndDeny,
	"0011": settleAndEvade,
}

// verdict is a pacs.002's status and reason.
type verdict struct{ Status, Reason string }

var (
	accepted = verdict{Status: "ACSC"}
	pending  = verdict{Status: "PDNG"}
	notFound = verdict{"RJCT", "AG09"}
	evaded   = verdict{Status: "RJCT"} // the inquiry is refused, for whatever reason
)

func fateOfAccount(number string) fate {
	if f, special := fateByEnding[number[max(0, len(number)-4):]]; special {
		return f
	}
	return settle
}

func fateOf(o order, now time.Time) fate {
	switch {
	case now.After(o.sendBy):
		return tooLate
	case o.currency != currency:
		return wrongCurrency
	}
	return fateOfAccount(cmp.Or(o.Original, o.Account))
}

func (f fate) settlesAtOnce() bool {
	return f.verdict() == accepted || f == settleAndDeny || f == settleAndEvade
}

// verdict is what the network says of a payment that has just arrived.
func (f fate) verdict() verdict {
	switch f {
	case reject:
		return verdict{"RJCT", "AC01"}
	case tooLate:
		return verdict{"RJCT", "TM01"}
	case wrongCurrency:
		return verdict{"RJCT", "AM03"}
	case duplicate:
		return verdict{"RJCT", "AM05"}
	case lose, settleAndDeny:
		return notFound
	case settleAndEvade:
		return evaded
	case settleLater:
		return pending
	default:
		return accepted
	}
}
