// Package statement reads a network's statement of the bank's account with it: a camt message, a table
// in CSV, xlsx or HTML, or a ZIP of those. It hands on one line at a time, so a file of any size takes the
// same memory. Every row is an entry, is listed as skipped, or stops the file. Whatever might change a row's
// meaning, and is not understood, is asked about; the answers are a Layout.
package statement

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
)

// The limits of one file.
const (
	MaxBytes = 2 << 30
	MaxLines = 5_000_000

	maxSkipped   = 50 // that are listed for each reason, so that blank rows cannot crowd out a cancelled one
	maxReference = 140
	maxNote      = 140
)

// OwnName matches the bank's own reference for an attempt, or a transfer's id.
var OwnName = regexp.MustCompile(`pay_[0-9a-z]{26}_\d|trf_[0-9a-z]{26}`)

// Line is one movement of money, as the network booked it.
type Line struct {
	Row        int          // the row of a table, or the number of the entry in a camt message
	References []string     // whatever the file calls the payment, the most reliable first
	Amount     money.Amount // negative when money left the bank; never zero
	Currency   money.Currency
	Day        time.Time // the bank's, as calendar.DayOf gives it
	At         time.Time // zero if the file has only the day
	EntryID    string    // the network's own name for the booking, if it gives one
	Note       string
	Status     Status
}

// Status says whether a line is a plain booking.
type Status int

// The statuses.
const (
	Booked    Status = iota
	Reversal         // it undoes an earlier line that went the other way
	Unstated         // the file should say whether it is booked, and does not
	Cancelled        // it moved no money, and casts doubt on any other line with its reference and amount
)

// Summary is what a whole file has shown.
type Summary struct {
	Format  string
	Entries int // booked entries; a batch of payments, or a row with a fee, is one entry and several lines
	// The sums of the lines in the network's currency, fees included. Neither is negative.
	MoneyIn, MoneyOut money.Amount

	Accounts     []string  // that the file names
	Skipped      []Message // the first rows that were skipped for each reason
	SkippedCount int
	Periods      []Period // the times for which the file has every line
	Warnings     []Message
}

// Options supply what a file may not say itself.
type Options struct {
	Currency money.Currency   // the network's, for lines that state none
	Encoding charset.Encoding // of a CSV or HTML file with no byte order mark
	Period   Period           // either end, if set, overrides the file's
	Layout   Layout
	Now      time.Time
}

// Read calls emit with each booked or cancelled line of a file. A fault in the file or the layout, or a need
// for answers, is returned as a *Refusal, and can come after any number of lines have been emitted.
// An error from emit is returned as it is.
func Read(path string, options Options, emit func(Line) error) (Summary, error) {
	said, err := options.Layout.meanings()
	if err != nil {
		return Summary{}, err
	}
	r := &fileReader{
		Options: options, emit: emit, said: said, skippedFor: map[Code]int{},
		style: dateStyle{zone: cmp.Or(parseZone(options.Layout.Zone), calendar.Zone()), order: options.Layout.DateOrder},
	}
	if err = r.readFile(path); err == nil {
		err = r.checkAccounts()
	}
	if err := r.refusalOf(err); err != nil {
		return Summary{}, err
	}
	return r.Summary, nil
}

// fileReader holds what all formats share while one file is read.
type fileReader struct {
	Options
	Summary
	emit  func(Line) error
	said  meanings
	style dateStyle // of dates for which the file gives no zone

	member     string // of a ZIP, while it is being read
	unpacked   uint64 // bytes, of a ZIP and of workbooks
	lines      int
	statements int // in camt messages
	coverage   coverage
	questions  questions
	skippedFor map[Code]int
	accountCheck
}

// add cleans a line's text so that it is safe to store, and emits the line. The zone is that of its Day, if it has no time.
func (r *fileReader) add(line Line, zone *time.Location, where Place) error {
	if len(r.questions) > 0 {
		return nil
	}
	if r.lines++; r.lines > MaxLines {
		return tooManyLines.with()
	}
	references := make([]string, 0, len(line.References))
	for _, reference := range line.References {
		if reference = oneLine(reference); utf8.RuneCountInString(reference) > maxReference {
			return referenceTooLong.with()
		}
		if reference != "" && reference != "-" && reference != "NOTPROVIDED" && reference != "NONREF" {
			references = append(references, reference)
		}
	}
	line.References, line.EntryID, line.Note = references, truncate(oneLine(line.EntryID), maxReference), shortNote(line.Note)
	if line.Status != Cancelled {
		r.coverage.extend(line, zone)
		r.addToSums(line, where)
	}
	return r.emit(line)
}

func (r *fileReader) addToSums(line Line, where Place) {
	sum := &r.MoneyIn
	if line.Amount < 0 {
		sum = &r.MoneyOut
	}
	switch more, fits := sum.Add(magnitude(line.Amount)); {
	case line.Currency != r.Currency:
		r.warn(where, otherCurrency, line.Currency, r.Currency)
	case !fits:
		r.warn(where, sumTooLarge)
	default:
		*sum = more
	}
}

// shortNote cuts a note to length, without losing the name of a transfer in it.
func shortNote(note string) string {
	note = oneLine(note)
	short := truncate(note, maxNote)
	if short != note && !OwnName.MatchString(short) {
		short = truncate(joinNotes(OwnName.FindString(note), note), maxNote)
	}
	return short
}

func joinNotes(first, second string) string {
	if first == "" || second == "" || first == second {
		return cmp.Or(first, second)
	}
	return first + " · " + second
}

// oneLine replaces control and invisible characters with spaces.
func oneLine(text string) string {
	return strings.TrimSpace(strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || c == '\u200B' || c == '\uFEFF' {
			return ' '
		}
		return c
	}, text))
}

func truncate(text string, longest int) string {
	if len(text) > longest && utf8.RuneCountInString(text) > longest {
		return string([]rune(text)[:longest-1]) + "…"
	}
	return text
}

func (r *fileReader) inMember(m Message) Message {
	m.Where.Member = r.member
	return m
}

// warn keeps the first warning of each kind, and counts the rest.
func (r *fileReader) warn(where Place, code Code, args ...any) {
	if i := slices.IndexFunc(r.Warnings, func(m Message) bool { return m.Code == code }); i >= 0 {
		r.Warnings[i].More++
		return
	}
	r.Warnings = append(r.Warnings, r.inMember(code.with(args...).at(where)))
}

// skip lists a row that is not an entry.
func (r *fileReader) skip(where Place, code Code, args ...any) {
	r.SkippedCount++
	if r.skippedFor[code]++; r.skippedFor[code] <= maxSkipped {
		r.Skipped = append(r.Skipped, r.inMember(code.with(args...).at(where)))
	}
}

// leaveOut skips something that has money in it, which deserves a warning too.
func (r *fileReader) leaveOut(where Place, code Code, args ...any) {
	r.skip(where, code, args...)
	r.warn(where, code, args...)
}
