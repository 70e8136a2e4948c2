package statement

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

const maxTitleRows = 50

var (
	// largerUnit matches a text which says that amounts are in thousands or more, such as "(단위: 천원)".
	largerUnit = regexp.MustCompile(`(?i)단위[\s:：]*(천|만|십만|백만|천만|억|1,?000)\s*(원|달러|KRW)|(천|만|억)\s*원\s*단위|\bin (thousands|millions)\b|\b(thousands|millions) of (won|KRW)`)
	// currencyTitle matches a text which gives the currency of the whole table.
	currencyTitle = regexp.MustCompile(`(?:단위|통화|(?i:currency))[\s:：]+([A-Z]{3})\b`)
)

// title is a row above the header.
type title struct {
	row   int
	cells []string
}

// lacksHeader reports whether it is too late for a header to come.
func (t *table) lacksHeader() bool { return !t.hasHeader && t.row >= maxTitleRows }

func (t *table) readTitleOrHeader() error {
	current := title{t.row, slices.Clone(t.cells)}
	if !t.isHeader(current.cells) {
		t.titles = append(t.titles, current)
		return nil
	}
	if t.skipTitles(current.row); t.roundedBy != nil {
		return t.roundedBy
	}
	t.row, t.titles, t.hasHeader = current.row, nil, true
	if err := t.setHeader(current.cells); err != nil {
		return err
	}
	if !t.has(referenceRoles...) {
		t.warn(t.where(), noReferenceColumn)
	}
	return nil
}

// skipTitles lists the rows above the header, now that it is clear that there is one.
func (t *table) skipTitles(headerRow int) {
	for t.row = 1; t.row < headerRow; t.row++ {
		if i := slices.IndexFunc(t.titles, func(above title) bool { return above.row == t.row }); i >= 0 {
			t.cells = t.titles[i].cells
			t.skipText(titleRow)
		} else if t.sheet != "" {
			t.skip(t.where(), blankRow)
		}
	}
	own := len(t.Skipped) // the blank rows were listed first
	for own > 0 && t.Skipped[own-1].Where.Member == t.member && t.Skipped[own-1].Where.Sheet == t.sheet {
		own--
	}
	slices.SortStableFunc(t.Skipped[own:], func(a, b Message) int { return cmp.Compare(a.Where.Row, b.Where.Row) })
}

func (t *table) setHeader(headings []string) error {
	h, err := t.headerOf(headings)
	if err != nil {
		return err
	}
	if t.header, t.headings = h, headings; h.unknownZone != "" {
		t.askAboutZone(h.unknownZone, h.unknownZone)
	}
	return nil
}

// skipText lists a row of text, and takes from it what bears on other rows: their account, their unit and their zone.
func (t *table) skipText(reason Code) {
	text := t.rowText()
	t.skip(t.where(), reason, text)
	if named := accountTitle.FindStringSubmatch(strings.Join(filled(t.cells), "\t")); named != nil {
		if t.otherAccount = ""; !t.isOwnAccount(named[1]) {
			t.otherAccount = named[1]
		}
	}
	if largerUnit.MatchString(text) && t.roundedBy == nil {
		t.roundedBy = roundedTable.with(text).at(t.where())
	}
	if named := currencyTitle.FindStringSubmatch(text); named != nil {
		t.titleCurrency = money.Currency(named[1])
	}
	zone, words := zoneNamedIn(text), normalise(text)
	if zone != calendar.Zone() && (zone != nil || strings.Contains(words, "timezone") || strings.Contains(words, "시간대")) {
		t.askAboutZone("", text)
	}
}

// likelyHeader returns which of some rows seems to be a header, whatever its words, or else -1.
// That is a row of words that comes just before the first row with a date and an amount.
func (t *table) likelyHeader(rows []title) int {
	for i := 1; i < len(rows); i++ {
		above, cells := filled(rows[i-1].cells), rows[i].cells
		date := slices.IndexFunc(cells, t.looksLikeDate)
		isValue := func(cell string) bool { return t.looksLikeDate(cell) || t.looksLikeAmount(cell) }
		if date >= 0 && len(above) > 1 && !slices.ContainsFunc(above, isValue) &&
			(slices.ContainsFunc(cells[:date], t.looksLikeAmount) || slices.ContainsFunc(cells[date+1:], t.looksLikeAmount)) {
			return i - 1
		}
	}
	return -1
}

func (t *table) looksLikeDate(cell string) bool {
	at, fault := t.style.instant(t.asText(dateColumn, cell))
	return fault == "" && at.Year() >= 1990 || fault == ambiguousDate
}

func (t *table) looksLikeAmount(cell string) bool {
	return hasDigit(cell) && strings.Trim(cell, "0123456789,.+-() ₩원") == ""
}

// askAboutLikelyHeader asks about the columns of a table that has no known header.
func (t *table) askAboutLikelyHeader() error {
	if i := t.likelyHeader(t.titles); i >= 0 {
		if err := t.setHeader(t.titles[i].cells); err != nil {
			return located(err, Place{Sheet: t.sheet, Row: t.titles[i].row})
		}
		for _, below := range t.titles[i+1:] {
			t.row, t.cells = below.row, below.cells
			t.askAboutColumns()
		}
	}
	return noHeader.with()
}
