package clearing

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// maxDaysInAdvance is how long before its settlement date a credit may have been sent, as before a long holiday.
const maxDaysInAdvance = 7

// creditMatch is how an incoming payment relates to a stored credit. A higher value is a closer match.
type creditMatch int

const (
	unrelated  creditMatch = iota
	ambiguous              // it has the stored one's name, and may or may not be a repeat, so it is refused
	sameCredit             // it is a repeat, and gets the first answer
)

func referenceOf(p rail.Payment) string { return cmp.Or(p.Reference, string(p.UETR)) }

// keysOf returns the idempotency keys that a credit can be stored under. It takes the first that is
// free. They do not depend on its route, and they all have the same text, by which statements
// find the credit. Keys are stored for ever, so these never change.
func keysOf(p rail.Payment) []transfer.Key {
	key := func(scope string) transfer.Key {
		return transfer.Key{Caller: uuid.NewSHA1(uuid.Nil, []byte("bank "+p.From.BankCode+scope)), Text: referenceOf(p)}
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

// findEarlierCredit returns the stored credit that a payment matches most closely. If it is
// unrelated to them all, freeKey is the key to store it under.
func findEarlierCredit(b *book.Book, p rail.Payment, contents transfer.Request) (earlier transfer.Transfer, closest creditMatch, freeKey transfer.Key) {
	if stored, found := book.CreditsByUETR.Find(b, p.UETR); found {
		return stored, compareCredit(stored, p, contents), freeKey
	}
	if archived, found := b.ArchivedUETRs[p.UETR]; found {
		return transfer.Transfer{ID: archived.ID}, ambiguous, freeKey
	}
	for i, key := range keysOf(p) {
		if archived, found := b.ArchivedKeys[key]; found {
			if closest < ambiguous && (i > 0 || mayRepeatArchived(archived, p, contents)) {
				earlier, closest = transfer.Transfer{ID: archived.ID}, ambiguous
			}
			continue
		}
		stored, taken := book.TransfersByKey.Find(b, key)
		if !taken {
			freeKey = cmp.Or(freeKey, key)
		} else if match := compareCredit(stored, p, contents); match > closest {
			earlier, closest = stored, match
		}
	}
	return earlier, closest, freeKey
}

// mayRepeatArchived is for a payment with the bank and the reference of an archived credit, whose settlement date is not known.
// A payment that settles well after that one came is another. If its contents may be the same, that has to be a year after.
func mayRepeatArchived(archived transfer.Archived, p rail.Payment, contents transfer.Request) bool {
	latest := calendar.DayOf(archived.CreatedAt()).AddDate(0, 0, maxDaysInAdvance)
	if archived.MayBe(contents) {
		latest = latest.AddDate(1, 0, 0)
	}
	return p.SettlementDate <= latest.Format(time.DateOnly)
}

// compareCredit compares a payment with a stored credit that has its UETR, or its bank and reference.
// A UETR names one payment for ever, but a bank may use a reference again on another settlement date.
func compareCredit(stored transfer.Transfer, p rail.Payment, contents transfer.Request) creditMatch {
	was, receivedOn := *stored.Sender, calendar.DayOf(stored.CreatedAt)
	sameContents := contents.Matches(stored) && was.BankCode == p.From.BankCode
	var sameName bool
	switch {
	case was.UETR != "" && p.UETR != "":
		sameName = was.UETR == p.UETR
	case was.SettlementDate == p.SettlementDate:
		sameName = true
	case p.SettlementDate == "":
		return ambiguous
	case was.SettlementDate != "":
		sameName = false

	// The stored credit has no settlement date, so the day on which it arrived has to stand in.
	case !sameContents:
		sameName = p.SettlementDate == receivedOn.Format(time.DateOnly)
	case p.SettlementDate <= receivedOn.Format(time.DateOnly):
		sameName = true
	case p.SettlementDate <= receivedOn.AddDate(0, 0, maxDaysInAdvance).Format(time.DateOnly):
		return ambiguous // the stored one may have been sent in advance, or this may be the next of a series
	}
	switch {
	case !sameName:
		return unrelated
	case sameContents:
		return sameCredit
	}
	return ambiguous
}
