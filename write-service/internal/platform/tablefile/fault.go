// Package tablefile reads the rows of a CSV file or an xlsx workbook as people save them, within
// limits, and the amounts in their cells. What a column means is for its caller to say.
package tablefile

import "fmt"

// Code names a kind of fault. Callers store it, and word it for their own readers.
type Code string

// The kinds of fault.
const (
	RecordTooLong    Code = "record_too_long"
	XMLTooDeep       Code = "xml_too_deep"
	XMLStrayEnd      Code = "xml_stray_end"
	XMLDoctype       Code = "xml_doctype"
	XMLCutShort      Code = "xml_cut_short"
	XMLMalformed     Code = "xml_malformed"
	XMLEncoding      Code = "xml_encoding"
	TooManyPlaces    Code = "too_many_places"
	AmountTooLarge   Code = "amount_too_large"
	AmbiguousAmount  Code = "ambiguous_amount"
	NotAnAmount      Code = "not_an_amount"
	NotADecimal      Code = "not_a_decimal"
	DamagedZip       Code = "damaged_zip"
	DamagedPart      Code = "damaged_part"
	WorkbookTooLarge Code = "workbook_too_large"
	TooManyTexts     Code = "too_many_texts"
	HasPassword      Code = "password"
	BinaryWorkbook   Code = "binary_xls"
	OtherSpreadsheet Code = "other_spreadsheet"
	IsPDF            Code = "pdf"
	NotText          Code = "not_text"
	Empty            Code = "empty"
	StrayQuote       Code = "stray_quote"
)

// Fault is why a file, or a value in it, cannot be read.
type Fault struct {
	Code Code
	Args []any // the value at fault, if there is one, and then any others that its wording needs
	Row  int   // of a table, if it is known
	Line int   // of XML that is broken
}

func (f Fault) Error() string { return fmt.Sprint(f.Code, f.Args) }

func (c Code) with(args ...any) Fault { return Fault{Code: c, Args: args} }
