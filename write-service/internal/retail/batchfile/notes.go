package batchfile

import (
	"fmt"
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// Note says why a part of a file was left out, or why the file was refused.
type Note struct {
	Row  int // zero for a whole sheet or file
	Code string
	Why  string
}

// Refusal is why a file cannot be paid as it stands. It has at least one fault.
type Refusal struct{ Faults []Note }

func (r *Refusal) Error() string {
	text := r.Faults[0].Why
	if row := r.Faults[0].Row; row > 0 {
		text = fmt.Sprintf("row %d: %s", row, text)
	}
	if len(r.Faults) > 1 {
		text += "; rows has more faults"
	}
	return text
}

// wording is a kind of note. Its text has a %s for each value that it quotes.
type wording struct{ code, text string }

// What is left out.
var (
	titleRow     = wording{"title", `it is above the headings: "%s"`}
	totalRow     = wording{"total", "it is a total, and agrees with the payments"}
	remarkRow    = wording{"remark", `it has no bank, account number or amount: "%s"`}
	headerAgain  = wording{"headings", "it repeats the headings"}
	unusedColumn = wording{"column", `column %s, "%s", is not used`}
	sheetLeftOut = wording{"sheet", `the sheet "%s" is hidden, or has no headings for a bank, an account number and an amount`}
)

// What refuses a file.
var (
	notATable     = wording{"not_a_table", "it is not a CSV file or an xlsx workbook; open it in a spreadsheet, and save it as one of those"}
	noHeader      = wording{"no_headings", "none of its first 50 rows has headings for a bank, an account number and an amount, such as 은행, 계좌번호 and 금액, or bank, account number and amount"}
	twoColumns    = wording{"two_columns", `the columns "%s" and "%s" could both be meant; delete or rename one`}
	severalSheets = wording{"several_sheets", `the sheets "%s" and "%s" both have payments; keep one`}
	noPayments    = wording{"no_payments", "it has no payments below its headings"}
	tooManyRows   = wording{"too_many_rows", "a file can have 10,000 payments, 1,000 other rows and 200 columns"}
	badText       = wording{"bad_text", "it has a character that cannot be read; save the file as xlsx, or as CSV in UTF-8 or CP949"}
	otherHeader   = wording{"other_headings", "it starts a second table, with other headings; send each table in a file of its own"}
	extraCells    = wording{"extra_cells", "it has more cells than there are headings; put quotes around a value that has a comma in it"}
	hiddenRow     = wording{"hidden_row", "it is hidden or filtered out; show it if it is to be paid, or else delete it"}
	missingCell   = wording{"missing", "it has no %s"}
	unknownBank   = wording{"unknown_bank", `"%s" is not a bank that is known by that name; write its three-digit code`}
	banksDiffer   = wording{"banks_differ", `"%s" and "%s" are different banks`}
	badNumber     = wording{"bad_account_number", `"%s" is not an account number; write its digits, with or without hyphens`}
	mangledNumber = wording{"mangled_account_number", `a spreadsheet seems to have changed the account number "%s"; format the column as text, and type the number again with its hyphens`}
	notPositive   = wording{"amount_not_positive", `the amount "%s" is not more than zero; delete the row if nothing is to be paid`}
	otherCurrency = wording{"other_currency", `its currency is "%s", and the batch is in %s`}
	otherUnit     = wording{"other_unit", `"%s" names another unit or currency; write whole amounts in %s, and take that out`}
	longMemo      = wording{"memo_too_long", "its memo is over 100 characters long"}
	wrongTotal    = wording{"wrong_total", `its total is "%s", and the payments come to %s`}
	totalTooLarge = wording{"total_too_large", "the payments come to more than can be sent"}
)

const tooLargeWorkbook = "a workbook can have 50 sheets and unpack to 32 MiB; save the one sheet as CSV"

var tableFaults = map[tablefile.Code]string{
	tablefile.Empty:            "it is empty",
	tablefile.HasPassword:      "it has a password; save it again with none",
	tablefile.DamagedZip:       "the workbook is damaged; save it again",
	tablefile.DamagedPart:      `the workbook is damaged in its part "%s"; save it again`,
	tablefile.WorkbookTooLarge: tooLargeWorkbook,
	tablefile.TooManyTexts:     tooLargeWorkbook,
	tablefile.RecordTooLong:    "it is over 1 MiB long",
	tablefile.StrayQuote:       "a quotation mark is out of place or never closed",
	tablefile.NotAnAmount:      `"%s" is not an amount; write it like 1,250,000`,
	tablefile.AmbiguousAmount:  `the point in "%s" may mark thousands or decimals; write it like 1,250`,
	tablefile.TooManyPlaces:    `the amount "%s" has more decimal places than %s has`,
	tablefile.AmountTooLarge:   `the amount "%s" is too large`,
}

// noteOf words a fault that package tablefile found. Those that have no wording here are of formats that cannot be read.
func noteOf(row int, fault tablefile.Fault) Note {
	if text, known := tableFaults[fault.Code]; known {
		return wording{string(fault.Code), text}.at(row, fault.Args...)
	}
	return notATable.at(row)
}

func (w wording) at(row int, values ...any) Note {
	quoted := make([]any, len(values))
	for i, value := range values {
		quoted[i] = fmt.Sprintf("%.80s", strings.Join(strings.Fields(strings.ToValidUTF8(fmt.Sprint(value), "?")), " "))
	}
	return Note{Row: row, Code: w.code, Why: fmt.Sprintf(w.text, quoted...)}
}

// refuse is for a fault of the whole file.
func refuse(why wording, values ...any) *Refusal {
	return &Refusal{Faults: []Note{why.at(0, values...)}}
}
