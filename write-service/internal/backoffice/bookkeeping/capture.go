package bookkeeping

import (
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// capture returns the holds that the transaction's legs name, as they will be once it is posted. It changes
// nothing in the book. What they give up is freed before their account's first debit, so that any leg can spend it.
func (p *Post) capture(b *book.Book, legs []ledger.Leg) (captured []hold.Hold, err error) {
	for i, leg := range p.Request.Legs {
		if leg.Hold.IsZero() {
			continue
		}
		at := slices.IndexFunc(captured, func(h hold.Hold) bool { return h.ID == leg.Hold })
		if at < 0 {
			stored, _ := book.Holds.Find(b, leg.Hold) // one that does not exist is on no account
			at, captured = len(captured), append(captured, stored)
		}
		before := captured[at]
		if before.Account != leg.Account { // which is the account whose lock guards it
			return nil, p.refuseLeg(i, hold.ErrNotFound, "hold_id")
		}
		after, refusal := before.Capture(leg.Amount, leg.KeepRest, b.Now)
		if refusal != nil {
			return nil, p.refuseLeg(i, refusal, "hold_id")
		}
		first := slices.IndexFunc(legs, func(l ledger.Leg) bool { return l.Account == leg.Account && l.Direction == ledger.Debit })
		legs[first].Releases += before.Held() - after.Held()
		captured[at] = after
	}
	return captured, nil
}

// keepCaptured stores what capture returned, once the transaction is posted.
func (p *Post) keepCaptured(b *book.Book, captured []hold.Hold) {
	for _, h := range captured {
		amount := h.Captured - book.Holds.Get(b, h.ID).Captured
		book.Holds.Put(b, h)
		b.Record(p.Act.Does("hold.capture", audit.On(h.ID)).Allowed(map[string]any{"transaction_id": p.ID, "amount": amount}))
	}
}
