package interbank

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// longestNotice is how many days ahead of its settlement a credit may have been sent, as before a long holiday.
const longestNotice = 7

// likeness is how a credit compares with one that is stored.
type likeness int

const (
	distinct likeness = iota
	clashing          // it has that one's name, and is not surely a repeat, so it is neither credited nor acknowledged
	repeated
)

// keysOf returns the keys that a credit can be stored under, of which it takes the first
// that is free. They do not depend on its route, and they share the text by which
// statements find it. Keys are stored for ever, so these never change.
func keysOf(p rail.Payment) []transfer.Key {
	key := func(scope string) transfer.Key {
		return transfer.Key{Caller: uuid.NewSHA1(uuid.Nil, []byte("bank "+p.From.BankCode+scope)), Text: cmp.Or(p.Reference, string(p.UETR))}
	}
	keys := []transfer.Key{key("")}
	if p.SettlementDate != "" {
		keys = append(keys, key(" on "+p.SettlementDate))
	}
	if p.UETR != "" {
		keys = append(keys, key(" as "+string(p.UETR)))
	}
	return keys
}

// identify returns the stored credit that a payment is most like, or else a key for it.
func identify(b *book.Book, p rail.Payment, contents transfer.Hash) (first transfer.Transfer, most likeness, free transfer.Key) {
	if stored, found := b.CreditNamed(p.UETR); found {
		return stored, compare(stored, p, contents), free
	}
	for _, key := range keysOf(p) {
		stored, taken := b.TransferKeyed(key)
		if !taken {
			free = cmp.Or(free, key)
		} else if l := compare(stored, p, contents); l > most {
			first, most = stored, l
		}
	}
	return first, most, free
}

// compare takes a stored credit that has p's UETR, or its bank and TxId. A UETR names
// a payment for ever, and a TxId only on its settlement date.
func compare(stored transfer.Transfer, p rail.Payment, contents transfer.Hash) likeness {
	was := *stored.Sender
	sameName := clashing
	if stored.Hash == contents && was.BankCode == p.From.BankCode {
		sameName = repeated
	}
	var same bool
	switch received := calendar.DayOf(stored.CreatedAt); {
	case was.UETR != "" && p.UETR != "":
		same = was.UETR == p.UETR
	case was.SettlementDate == p.SettlementDate:
		same = true
	case p.SettlementDate == "":
		return clashing
	case was.SettlementDate != "":

	// The stored one has no date, so the day on which it came has to stand in.
	case sameName == clashing:
		same = p.SettlementDate == received.Format(time.DateOnly)
	case p.SettlementDate <= received.Format(time.DateOnly):
		same = true
	case p.SettlementDate <= received.AddDate(0, 0, longestNotice).Format(time.DateOnly):
		return clashing // it may have been sent ahead, or this may be the next of a series
	}
	if same {
		return sameName
	}
	return distinct
}
