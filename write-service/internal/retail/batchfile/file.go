// Package batchfile reads a batch's lines from a CSV file or a workbook, as payroll offices save them.
// It guesses nothing. Whatever could mean two things refuses the file by row, and whatever is left out is listed.
package batchfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// The limits of a workbook, unpacked.
const (
	maxUnpacked = 32 << 20
	maxInMemory = 8 << 20
	maxSheets   = 50
)

// Reader reads files for one bank.
type Reader struct {
	BankCode string
	Network  *routing.Network
	Currency money.Currency // of the amounts
}

// File is what a file asks for.
type File struct {
	Items   []Item
	Total   money.Amount
	Skipped []Note
}

// Item is one payment of a file.
type Item struct {
	bulk.Line
	Row  int
	Name string // whom the file says it is for
}

// Read returns a file's payments, or a *Refusal.
func (r Reader) Read(content []byte) (file File, err error) {
	format, err := tablefile.FormatOf(bytes.NewReader(content))
	switch {
	case err != nil:
	case format == tablefile.CSV:
		file, err = r.readCSV(content)
	case format == tablefile.Zip:
		file, err = r.readWorkbook(content)
	default:
		err = refuse(notATable)
	}
	if fault, isFault := errors.AsType[tablefile.Fault](err); isFault {
		err = &Refusal{Faults: []Note{noteOf(fault.Row, fault)}}
	}
	if err != nil {
		return File{}, err
	}
	return file, nil
}

func (r Reader) readCSV(content []byte) (File, error) {
	encoding := charset.CP949 // as Korean Excel saves it. Hangul in CP949 is next to never valid UTF-8.
	if utf8.Valid(content) {
		encoding = charset.UTF8
	}
	rows := tablefile.NewCSVReader(tablefile.Decode(bytes.NewReader(content), encoding))
	for _, delimiter := range tablefile.Delimiters {
		if slices.ContainsFunc(rows.Sample(delimiter, maxTitleRows), isHeader) {
			rows.SetDelimiter(delimiter)
			break
		}
	}
	t := newTable(r)
	for !t.ended() {
		row, err := rows.Read(t.header != nil)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return File{}, err
		}
		t.read(row, nil)
	}
	return t.finish()
}

func (r Reader) readWorkbook(content []byte) (File, error) {
	workbook, err := openWorkbook(content)
	if err != nil {
		return File{}, err
	}
	defer workbook.Close()
	found, foundIn := newTable(r), ""
	var leftOut []Note
	for _, sheet := range workbook.GetSheetList() {
		t := newTable(r)
		visible, _ := workbook.GetSheetVisible(sheet)
		if visible {
			if err := t.readSheet(workbook, sheet); err != nil {
				return File{}, err
			}
		}
		switch {
		case t.header != nil && foundIn != "":
			return File{}, refuse(severalSheets, foundIn, sheet)
		case t.header != nil:
			found, foundIn = t, sheet
		case !visible || len(t.Skipped)+len(t.faults) > 0:
			leftOut = append(leftOut, sheetLeftOut.at(0, sheet))
		}
	}
	found.Skipped = append(leftOut, found.Skipped...)
	return found.finish()
}

func openWorkbook(content []byte) (*excelize.File, error) {
	damaged := tablefile.Fault{Code: tablefile.DamagedZip}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, damaged
	}
	switch isWorkbook, err := tablefile.IsWorkbook(archive.File); {
	case err != nil:
		return nil, err
	case !isWorkbook:
		return nil, refuse(notATable)
	}
	if _, err := tablefile.CheckWorkbook(archive.File, maxUnpacked, maxInMemory); err != nil {
		return nil, err
	}
	workbook, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, damaged
	}
	if len(workbook.GetSheetList()) > maxSheets {
		return nil, errors.Join(tablefile.Fault{Code: tablefile.WorkbookTooLarge}, workbook.Close())
	}
	return workbook, nil
}

// readSheet reads each row twice: as it is stored, which is what counts, and as it is shown, which is what a person has checked.
func (t *table) readSheet(workbook *excelize.File, sheet string) error {
	t.inWorkbook = true
	nextShown, stop := iter.Pull2(tablefile.SheetRows(workbook, sheet))
	defer stop()
	for row, err := range tablefile.SheetRows(workbook, sheet, excelize.Options{RawCellValue: true}) {
		if err != nil {
			return err
		}
		shown, _, _ := nextShown() // it has the same faults as the stored row
		if t.read(row, shown.Cells); t.ended() {
			break
		}
	}
	return nil
}
