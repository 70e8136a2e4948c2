package importfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// column is what a heading means.
type column int

const (
	externalIDColumn column = iota
	nameColumn
	numberColumn
	balanceColumn
	currencyColumn // this and those after it may be left out
	statusColumn
	tierColumn
	riskProfileColumn
	columnCount

	noColumn column = -1
)

// headings has each column's own name, and then the others that it goes by.
var headings = [columnCount][]string{
	externalIDColumn:  {"external_id", "customer_id", "customer_number", "customer_no", "외부 ID", "고객번호", "고객 ID"},
	nameColumn:        {"name", "customer_name", "account_holder", "이름", "성명", "고객명", "예금주", "예금주명"},
	numberColumn:      {"account_number", "account_no", "계좌번호"},
	balanceColumn:     {"balance", "opening_balance", "잔액", "기초잔액", "이관잔액"},
	currencyColumn:    {"currency", "통화", "통화코드"},
	statusColumn:      {"status", "상태", "계좌상태"},
	tierColumn:        {"tier", "한도 등급"},
	riskProfileColumn: {"risk_profile", "위험 프로필"},
}

func (c column) String() string { return headings[c][0] }

func columnNamed(heading string) column {
	return column(slices.IndexFunc(headings[:], func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return lettersOf(name) == lettersOf(heading) })
	}))
}

// lettersOf drops a heading's case, spaces and punctuation.
func lettersOf(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(heading))
}

// areHeadings tells the row of headings from a title.
func areHeadings(cells []string) bool {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return columnNamed(cell) == noColumn })) >= 2
}

// readHeadings returns the column of each cell, and what is wrong with them. A blank heading has no column.
func readHeadings(cells []string) (columns []column, faults []string) {
	for _, heading := range cells {
		c := columnNamed(heading)
		switch earlier := slices.Index(columns, c); {
		case c == noColumn && strings.TrimSpace(heading) != "":
			faults = append(faults, fmt.Sprintf("the column %.40q is unknown: delete it, or rename it as one of %s", heading, listColumns(columnCount)))
		case c != noColumn && earlier >= 0:
			faults = append(faults, fmt.Sprintf("the columns %.40q and %.40q are both %s", cells[earlier], heading, c))
		}
		columns = append(columns, c)
	}
	for c := range currencyColumn {
		if !slices.Contains(columns, c) {
			faults = append(faults, fmt.Sprintf("the column %s is missing", c))
		}
	}
	return columns, faults
}

func listColumns(before column) string {
	var names []string
	for c := range before {
		names = append(names, c.String())
	}
	return strings.Join(names, ", ")
}
