package statement

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
)

// readEntry emits the lines of a row that has a date, unless something in it says that it moved none of the route's money.
func (t *table) readEntry(when rowDate) (err error) {
	if account := t.cell(accountColumn); t.otherAccount != "" || !t.isOwnAccount(account) {
		t.leaveOut(t.where(), ofOtherAccount, cmp.Or(t.otherAccount, account))
		return nil
	}
	state := t.readState()
	kind, kindErr := t.readKind()
	if state.meaning != cancelled && weightOf(kind.other) == weightOf(word{meaning: cancelled}) {
		state = kind.other
	}
	if t.skipUnbooked(state, when) {
		return nil
	}
	line := Line{Row: t.row, Day: when.day, At: when.at, Currency: t.defaultCurrency()}
	if code := t.cell(currencyColumn); code != "" && code != string(line.Currency) {
		if line.Currency, err = parseCurrency(code); err != nil {
			return err
		}
	}
	if err := cmp.Or(kindErr, t.readAmount(&line, kind)); err != nil {
		return err
	}
	t.readReferences(&line)
	if state.meaning != cancelled {
		line.Status = max(line.Status, t.statusOfKind(kind, line.Amount))
		return t.book(line, when)
	}
	t.leaveOut(t.where(), cancelledRow, state.value)
	if line.Status, t.totals.leftOut = Cancelled, true; line.Amount == 0 {
		return nil
	}
	return t.add(line, when.zone, t.where()) // another row, or an earlier file, may have it as booked
}

func (t *table) skipUnbooked(state word, when rowDate) (skipped bool) {
	switch {
	case state.meaning == total:
		t.skipTotal()
		return true
	case state.meaning == notBooked:
		t.leaveOut(t.where(), notBookedRow, state.value)
	case state.value == "" && when.role > bookedOnColumn && t.has(bookedAtColumn, bookedOnColumn):
		empty := append(t.columnsOf[bookedOnColumn], t.columnsOf[bookedAtColumn]...)[0]
		t.leaveOut(t.where(), notYetBooked, t.columns[empty].name)
	default:
		return false
	}
	t.totals.leftOut = true
	return true
}

// readReferences reads every reference and note. Money out that has no reference takes one from a note that
// holds only the bank's own name for a payment. Money in does not, as whoever sends it writes its note.
func (t *table) readReferences(line *Line) {
	line.References = make([]string, 0, 1)
	for _, r := range referenceRoles {
		for _, column := range t.columnsOf[r] {
			if reference := t.value(column); reference != "" && reference != "-" {
				line.References = append(line.References, reference)
			}
		}
	}
	for _, column := range t.columnsOf[noteColumn] {
		note := t.value(column)
		line.Note = joinNotes(line.Note, note)
		if len(line.References) == 0 && line.Amount < 0 && strings.Contains(note, "_") && OwnName.FindString(note) == note {
			line.References = append(line.References, note)
		}
	}
}

// book emits a row's amount, and its fee as a line of its own, so that the payment can still match.
func (t *table) book(line Line, when rowDate) error {
	fee, err := t.readFee(line)
	if err != nil {
		return err
	}
	if line.Amount == 0 {
		// A row with a fee may be the fee alone, but only if no cell for its amount is empty.
		isEmpty := func(r columnRole) bool { return t.has(r) && !hasDigit(t.cell(r)) }
		if !hasDigit(t.cell(amountColumn)+t.cell(debitColumn)+t.cell(creditColumn)) || fee != 0 && slices.ContainsFunc(amountRoles, isEmpty) {
			return noAmount.with()
		}
		if fee == 0 {
			t.leaveOut(t.where(), zeroAmount)
			return nil
		}
	}
	t.totals.add(line.Amount)
	if t.Layout.Fee == inside {
		if line.Amount <= 0 && fee > -line.Amount {
			return feeOverAmount.with()
		}
		if line.Amount += fee; line.Amount > money.MaxAmount {
			return amountTooLarge.with(int64(line.Amount))
		}
	}
	t.followBalance(line.Amount-fee, line.Currency)
	t.Entries++
	for _, amount := range [...]money.Amount{line.Amount, -fee} {
		if line.Amount = amount; amount == 0 {
			continue
		}
		if err := t.add(line, when.zone, t.where()); err != nil {
			return err
		}
	}
	return nil
}

// readFee returns what the row was charged. Files write that with either sign, so only a change of sign suggests a refund.
func (t *table) readFee(line Line) (money.Amount, error) {
	column, text := t.find(feeColumn)
	fee, _, err := parseAmount(text, line.Currency)
	if err != nil || fee == 0 {
		return 0, err
	}
	if heading := t.columns[column].name; t.Layout.Fee == "" && t.questions.wants(TopicFee, "") {
		t.ask(Question{Topic: TopicFee, Heading: heading, Samples: []string{t.rowText()}, Suggestion: onTop, Message: askFee.with(heading).at(t.where())})
	}
	if t.feeSign = cmp.Or(t.feeSign, fee); (t.feeSign < 0) != (fee < 0) || line.Status == Reversal {
		return 0, feeMayBeRefund.with()
	}
	return magnitude(fee), nil
}

// readAmount gives a line the current row's amount, negative for money that left the bank.
func (t *table) readAmount(line *Line, kind rowKind) error {
	amount, signed, amountErr := parseAmount(t.cell(amountColumn), line.Currency)
	debit, _, debitErr := parseAmount(t.cell(debitColumn), line.Currency)
	credit, _, creditErr := parseAmount(t.cell(creditColumn), line.Currency)
	err := cmp.Or(debitErr, creditErr, amountErr)
	switch {
	case err != nil:
		return err
	case !t.has(debitColumn, creditColumn):
		line.Amount, err = t.withDirection(amount, signed, kind)
		return err
	case debit != 0 && credit != 0:
		return debitAndCredit.with()
	case amount != 0 && magnitude(amount) != magnitude(debit+credit):
		return amountsDiffer.with()
	}
	t.words.hasDirection = true
	if err := t.readSides(line, debit, credit); err != nil {
		return err
	}
	// The kind may be that of the booking which this row undoes, or be seen from the other side, as interest paid is.
	if w := kind.direction; line.Status != Reversal && weightOf(kind.other) < 2 && (w.meaning == moneyIn && line.Amount < 0 || w.meaning == moneyOut && line.Amount > 0) {
		if w.said {
			return signAgainstKind.with(w.value)
		}
		t.askAboutWord(&t.questions, TopicKind, w)
	}
	return nil
}

// readSides makes one amount of a debit and a credit, of which at most one is filled.
func (t *table) readSides(line *Line, debit, credit money.Amount) error {
	line.Amount = credit - debit
	switch {
	case t.Layout.Debits == negative && (debit > 0 || credit < 0):
		return signAgainstLayout.with()
	case t.Layout.Debits == negative:
		line.Amount = credit + debit
	case debit >= 0 && credit >= 0:
	case t.Layout.Debits == positive:
		line.Status = Reversal
		t.warn(t.where(), negativeUndoes)
	case t.questions.wants(TopicDebits, ""):
		side, suggestion := debitColumn, negative
		if credit < 0 || t.totals.all.out > 0 {
			suggestion = positive
		}
		if credit < 0 {
			side = creditColumn
		}
		heading := t.columns[t.columnsOf[side][0]].name
		t.ask(Question{Topic: TopicDebits, Heading: heading, Samples: []string{t.rowText()}, Suggestion: suggestion, Message: askDebits.with(heading).at(t.where())})
	}
	return nil
}
