package promise

import (
	"maps"
	"net/http"
	"slices"
)

// Split is an order that a back end posted as one transaction of several legs.
type Split struct {
	Order     string
	Changes   map[string]int64 // to each account's balance
	Posts     []Posted         // all under one key
	Reversals []Posted         // each under a key of its own
}

// Posted is the last answer that one of the back end's workers got.
type Posted struct {
	Call
	ID string // of the transaction, if it was told of one
}

// StoredSplit is a ledger transaction that bears an order's number.
type StoredSplit struct {
	ID, Order string
	Reversal  bool
}

// idsIn returns each transaction that some answers told of, once.
func idsIn(answers []Posted) (ids []string) {
	for _, answer := range answers {
		if answer.ID != "" && !slices.Contains(ids, answer.ID) {
			ids = append(ids, answer.ID)
		}
	}
	return ids
}

// stands reports whether the back end was told that the split was posted, and not that it was reversed.
func (s Split) stands() bool { return len(idsIn(s.Posts)) > 0 && len(idsIn(s.Reversals)) == 0 }

// splitsArePostedOnce is P2 for a back end's transactions: a key has one answer, an order has at most
// one transaction and one reversal, and the ledger has just those that were told of, each with every leg.
func splitsArePostedOnce(e Evidence, complain complain) {
	stored, changes := map[StoredSplit][]string{}, map[string]map[string]int64{}
	for _, s := range e.Ledger.Splits {
		of := StoredSplit{Order: s.Order, Reversal: s.Reversal}
		stored[of], changes[s.ID] = append(stored[of], s.ID), map[string]int64{}
	}
	for _, entry := range e.Ledger.Entries {
		if of, isSplit := changes[entry.Transaction]; isSplit {
			of[entry.Account] += entry.Change
		}
	}
	for _, s := range e.Splits {
		checkAnswersTo(s, complain)
		for reversal, answers := range map[bool][]Posted{false: s.Posts, true: s.Reversals} {
			told, has := idsIn(answers), stored[StoredSplit{Order: s.Order, Reversal: reversal}]
			same := func(moved, asked int64) bool { return reversal && moved == -asked || !reversal && moved == asked }
			switch {
			case len(has) > 1 || !slices.Equal(told, has):
				complain("order %s was told of %v, and the ledger has %v", s.Order, told, has)
			case len(has) == 1 && !maps.EqualFunc(changes[has[0]], s.Changes, same):
				complain("%s moves %v, and its order is for %v", has[0], changes[has[0]], s.Changes)
			}
		}
	}
}

func checkAnswersTo(s Split, complain complain) {
	for _, answer := range slices.Concat(s.Posts, s.Reversals) {
		if answer.Status != http.StatusCreated && answer.Code != "insufficient_funds" && answer.Code != "already_reversed" {
			complain("order %s was last answered %d %s", s.Order, answer.Status, answer.Code)
		}
	}
	if slices.ContainsFunc(s.Posts, func(p Posted) bool { return p.ID != s.Posts[0].ID }) {
		complain("the key of order %s has had two answers", s.Order)
	}
}
