package statement

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// partOfDate matches what is left of a date when a file is cut in the middle of it.
var partOfDate = regexp.MustCompile(`^\d[-\d./: T]*$`)

// table reads the rows of a CSV file, a sheet or a web page.
type table struct {
	*fileReader
	sheet string
	isCSV bool
	// cellText turns a value that a sheet stores as a number into text. It is nil for other formats.
	cellText func(columnRole, string) string

	header
	hasHeader     bool
	headings      []string
	titles        []title        // the rows so far, until the header is found
	otherAccount  string         // that the last title named, if it is not the route's
	titleCurrency money.Currency // that a title named
	roundedBy     error          // the fault of a title or a footnote which says that the amounts are rounded

	row          int
	cells        []string
	unterminated bool // it is the last row of a CSV file, and no line break ends it

	lineWidth int // how many cells the first line had
	zones     map[string]*time.Location
	words     wordCheck
	feeSign   money.Amount
	totals    totalsCheck
	balances  balanceCheck
}

func (t *table) where() Place { return Place{Sheet: t.sheet, Row: t.row} }

// value returns the current row's value in a column.
func (t *table) value(column int) string {
	if column >= len(t.cells) {
		return ""
	}
	return t.asText(t.columns[column].role, t.cells[column])
}

func (t *table) asText(r columnRole, cell string) string {
	if t.cellText == nil || cell == "" {
		return cell
	}
	return t.cellText(r, cell)
}

// find returns the first column with a value among those in some roles, or else -1.
func (t *table) find(wanted ...columnRole) (column int, value string) {
	for _, r := range wanted {
		for _, column := range t.columnsOf[r] {
			if value := t.value(column); value != "" {
				return column, value
			}
		}
	}
	return -1, ""
}

func (t *table) cell(wanted ...columnRole) string {
	_, value := t.find(wanted...)
	return value
}

// rowText is the current row, for a message.
func (t *table) rowText() string { return strings.Join(filled(t.cells), " ") }

func filled(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// readRow makes an entry of a row, or lists it as skipped, or returns its fault.
func (t *table) readRow(row int, cells []string) error {
	t.row, t.cells = row, cells
	for i, cell := range cells {
		cells[i] = stripTextMarker(strings.TrimSpace(cell))
	}
	switch {
	case cmp.Or(cells...) == "":
		if t.hasHeader || t.sheet == "" { // a sheet with no header is skipped whole
			t.skip(t.where(), blankRow)
		}
		return nil
	case !t.hasHeader:
		return located(t.readTitleOrHeader(), t.where())
	}
	err := t.readBodyRow()
	if err == nil {
		return nil
	}
	if _, isFault := errors.AsType[Message](err); isFault && len(t.questions) > 0 {
		return nil // an answer may remove the fault, and later rows may have more questions
	}
	return located(err, t.where())
}

// stripTextMarker removes the ="..." or the leading apostrophe that keeps a spreadsheet from reading text as a number.
func stripTextMarker(cell string) string {
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return cell[2 : len(cell)-1]
	}
	return strings.TrimPrefix(cell, "'")
}

func (t *table) readBodyRow() (err error) {
	if !t.isCSV && len(t.cells) > len(t.columns) { // cells to the right of the last heading
		if err := t.setHeader(append(t.headings, make([]string, len(t.cells)-len(t.columns))...)); err != nil {
			return err
		}
	}
	when, dateErr := t.readDate()
	if dateErr != nil && t.isHeader(t.cells) { // a printed statement repeats it on every page
		t.skip(t.where(), repeatedHeader)
		return t.setHeader(slices.Clone(t.cells))
	}
	t.askAboutColumns()
	if dateErr != nil {
		return t.readUndatedRow(dateErr)
	}
	if err := t.checkShape(); err != nil {
		return err
	}
	if t.skipDatedTotal() {
		return nil
	}
	return t.readEntry(when)
}

// askAboutColumns asks about each unknown column in which the current row has a value. A row of one cell is only text.
func (t *table) askAboutColumns() {
	for _, i := range t.columnsOf[unknownColumn] {
		c, value := t.columns[i], t.value(i)
		if value != "" && value != "-" && t.questions.wants(TopicColumn, c.name) && len(filled(t.cells)) > 1 {
			t.ask(Question{
				Topic: TopicColumn, Subject: c.name, Heading: c.name, Samples: []string{value},
				Suggestion: cmp.Or(c.suggestion, t.suggestionFor(c.name, value)), Message: askColumn.with(c.name).at(Place{Sheet: t.sheet}),
			})
		}
	}
}

// suggestionFor proposes a meaning for an unknown column. Unless the table lacks something, that is a note, which loses nothing.
func (t *table) suggestionFor(heading, value string) string {
	for word := range strings.FieldsSeq(heading) {
		if r, known := roleOfHeading[normalise(word)]; known && r > valueDateColumn && r != ignoredColumn && !r.holdsMoney() && !t.has(r) {
			return roles[r].name
		}
	}
	switch {
	case !t.has(dateRoles...) && t.looksLikeDate(value):
		return roles[dateColumn].name
	case t.looksLikeAmount(value):
		return "" // it may be money, so a person has to look
	}
	return roles[noteColumn].name
}

// readUndatedRow skips a row with no readable date, such as a total. It refuses one that looks like a movement of money.
func (t *table) readUndatedRow(dateErr error) error {
	date := t.cell(dateRoles...)
	hasMoney := hasDigit(t.cell(amountColumn) + t.cell(debitColumn) + t.cell(creditColumn) + t.cell(feeColumn))
	isLine := hasDigit(date) && t.cell(referenceRoles...) != "" // whatever its note says
	switch {
	case t.unterminated && len(t.cells) < len(t.columns) && partOfDate.MatchString(date):
		return cutShort.with()
	case !isLine && slices.ContainsFunc(t.cells, isTotalLabel):
		t.skipTotal()
		return t.checkGrandTotal()
	case len(t.cells) == 1 && hasDigit(t.cells[0]) && separatesCells(t.cells[0], len(t.columns)):
		return otherDelimiter.with()
	case !isLine && !hasMoney:
		t.skipText(textRow)
		return nil
	}
	if state := t.readState(); state.meaning == notBooked || state.meaning == cancelled && date == "" {
		t.leaveOut(t.where(), notBookedRow, state.value)
		return nil
	}
	if date == "" {
		return noDate.with()
	}
	return dateErr
}

// separatesCells reports whether another delimiter would make a whole row of a text.
func separatesCells(text string, columns int) bool {
	return strings.ContainsFunc(tablefile.Delimiters, func(delimiter rune) bool { return strings.Count(text, string(delimiter)) >= columns-1 })
}

// checkShape finds the damage that saving as CSV can do: a split amount, a short row, or a rounded reference.
func (t *table) checkShape() error {
	if reference := t.cell(referenceRoles...); t.cellText == nil && strings.Contains(reference, "E+") && scientificNotation.MatchString(reference) {
		return roundedReference.with(reference)
	}
	if !t.isCSV {
		return nil
	}
	width, wanted := len(t.cells), len(t.columns)
	switch first := cmp.Or(t.lineWidth, width); {
	case width > wanted && (width != first || cmp.Or(t.cells[wanted:]...) != ""):
		return tooManyCells.with(width, wanted)
	case t.unterminated && width < min(wanted, cmp.Or(t.lineWidth, wanted)):
		return cutShort.with()
	case width < min(wanted, first):
		t.warn(t.where(), fewerCells)
	}
	t.lineWidth = cmp.Or(t.lineWidth, width)
	return nil
}

var scientificNotation = regexp.MustCompile(`^\d(\.\d+)?E\+\d+$`)

func (t *table) defaultCurrency() money.Currency {
	return cmp.Or(t.currency, t.titleCurrency, t.Currency)
}

// finish makes the checks that need the whole table.
func (t *table) finish() error {
	if !t.hasHeader {
		return t.askAboutLikelyHeader()
	}
	t.askAboutBlankStates()
	return cmp.Or(t.roundedBy, t.checkDirections(), t.checkBalances(), t.checkLeadingTotal())
}
