package reconcile

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

const (
	// linesInSlot is how many lines with no time of day share a slot.
	linesInSlot = 200
	// maxReversals bounds the references that are kept in memory. Of a file with more, no line is passed over.
	maxReversals = 10_000
)

var linesRead = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "wonjang_statement_lines_total", Help: "Lines read from statements: staged for matching, or known from an earlier fetch and passed over.",
}, []string{"route", "result"})

var errWholeDayNeeded = errors.New("the statement has a reversal, and may lack what that undoes")

// openDay is a day on which the network may yet book more, and which is therefore fetched again and again.
// Its lines are divided into slots, and a slot's lines are matched only if they have changed since the last fetch.
// Two bookings that look alike may then be taken for one, so the day is matched whole once it has ended.
type openDay struct {
	since   time.Time        // from when its lines were asked for; zero for all of them
	matched map[int64]uint64 // the digest of each slot, as earlier fetches matched it
	fetched map[int64]uint64 // the same of the file in hand
}

// slots returns a function that gives the slot of each of a file's lines in turn. That is
// the minute in which it was booked, or else, as a negative number, its place in the file.
func slots() func(statement.Line) int64 {
	var untimed int64
	return func(line statement.Line) int64 {
		if !line.At.IsZero() {
			return line.At.Unix() / 60
		}
		untimed++
		return -1 - untimed/linesInSlot
	}
}

// digestOf gives numbers that are added up, so that the order of a slot's lines does not matter.
func digestOf(line statement.Line) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %s %d %d %q %q %d",
		line.References, line.Amount, line.Currency, line.Day.Unix(), line.At.Unix(), line.EntryID, line.Note, line.Status))
	return binary.BigEndian.Uint64(sum[:])
}

func (d *openDay) hasChanged(slot int64) bool { return d.fetched[slot] != d.matched[slot] }

// findNewLines reads a file, with no help from the database. It returns a function that is given the file's
// lines in turn, and reports whether each has to be matched. A new reversal brings all the lines of its payment with it.
// If there is no open day, as in an upload, every line is new.
func (d *openDay) findNewLines(path string, options statement.Options) (isNew func(statement.Line) bool, err error) {
	if d == nil {
		return func(statement.Line) bool { return true }, nil
	}
	var hasEarlierLines bool
	reversals, slotOf := map[string][]int64{}, slots()
	d.fetched = map[int64]uint64{}
	_, err = statement.Read(path, options, func(line statement.Line) error {
		slot := slotOf(line)
		d.fetched[slot] += digestOf(line)
		hasEarlierLines = hasEarlierLines || !line.At.IsZero() && line.At.Before(d.since)
		if line.Status == statement.Reversal && len(reversals) < maxReversals {
			for _, reference := range line.References {
				reversals[reference] = append(reversals[reference], slot)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	tooMany, reversed := len(reversals) >= maxReversals, map[string]bool{}
	for reference, in := range reversals {
		if slices.ContainsFunc(in, d.hasChanged) {
			reversed[reference] = true
		}
	}
	if isPart := !d.since.IsZero() && !hasEarlierLines; isPart && (tooMany || len(reversed) > 0) {
		return nil, errWholeDayNeeded
	}
	slotOf = slots()
	return func(line statement.Line) bool {
		return d.hasChanged(slotOf(line)) || tooMany || slices.ContainsFunc(line.References, func(r string) bool { return reversed[r] })
	}, nil
}
