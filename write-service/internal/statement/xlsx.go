package statement

import (
	"archive/zip"
	"bytes"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"
)

// The limits of a workbook, unpacked.
const (
	maxParts       = 1000
	maxSharedTexts = 3_000_000 // excelize keeps 40 bytes for each
	maxInMemory    = 16 << 20
	largePart      = 1 << 20 // a sheet over this is read from disk
)

const damaged = "it is a zip file, and is damaged or not an xlsx workbook"

func (r *reading) readWorkbook(path string) error {
	if err := checkWorkbook(path); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "wonjang-workbook-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	book, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: largePart, TmpDir: scratch})
	if err != nil || len(book.GetSheetList()) == 0 {
		return fault("", damaged)
	}
	defer book.Close()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return fault("", damaged)
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904

	var read int
	for _, sheet := range book.GetSheetList() {
		t := &table{reading: r, sheet: sheet, spell: func(r role, value string) string { return spell(r, value, from1904) }}
		visible, _ := book.GetSheetVisible(sheet)
		if visible {
			if err := t.readSheet(book); err != nil {
				return err
			}
		}
		if t.headed {
			read++
		} else if t.row > 0 || !visible {
			r.warn("sheet "+quoted(sheet), "it is hidden or has no header, so it is left out")
		}
	}
	if read == 0 {
		return fault("", noHeader)
	}
	if read > 1 {
		r.warn("", "%d sheets have lines, and all are read as one statement", read)
	}
	return nil
}

func (t *table) readSheet(book *excelize.File) error {
	rows, err := book.Rows(t.sheet)
	if err != nil {
		return fault("", damaged)
	}
	defer rows.Close()
	for row := 1; rows.Next() && (t.headed || row <= maxTitleRows); row++ {
		cells, err := rows.Columns()
		if err != nil {
			return fault("", damaged)
		}
		if len(cells) == 0 {
			continue
		}
		if err := t.readRow(row, cells); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return fault("", damaged)
	}
	t.finish()
	return nil
}

// spell writes a cell's stored number as text. What the cell displays is not used,
// since a format can round an amount, or put a day before its month.
func spell(r role, value string, from1904 bool) string {
	if r > balanceColumn || value[0] != '-' && (value[0] < '0' || value[0] > '9') {
		return value
	}
	stored, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil || allDigits(value) && len(value) > 5: // 20260304 and 093000 are as people write them
	case r >= amountColumn && (len(value) > 15 || strings.ContainsAny(value, "Ee")):
		exact, _ := strconv.ParseFloat(strconv.FormatFloat(stored, 'g', 15, 64), 64) // a spreadsheet keeps 15 digits
		return strconv.FormatFloat(exact, 'f', -1, 64)
	case r >= amountColumn:
	case r == timeColumn && allDigits(value): // 93000, with its zero lost
		return strings.Repeat("0", 6-len(value)) + value
	case stored >= 0 && stored < 200_000:
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if from1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		at := time.Unix(epoch.Unix()+int64(math.Round(stored*24*60*60)), 0).UTC()
		if stored < 1 {
			return at.Format(time.TimeOnly)
		}
		return at.Format(time.DateTime)
	}
	return value
}

// checkWorkbook holds a workbook to the limits before excelize opens it. It also
// finds broken XML, at which excelize would end a sheet without a word.
func checkWorkbook(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return fault("", damaged)
	}
	defer archive.Close()
	var unpacked, inMemory uint64
	for _, part := range archive.File {
		size := min(part.UncompressedSize64, MaxBytes+1) // reading refuses more than a part declares
		if unpacked += size; size <= largePart || recordDepthOf(part) == 0 {
			inMemory += size
		}
	}
	if len(archive.File) > maxParts || unpacked > MaxBytes || inMemory > maxInMemory {
		return fault("", "a workbook may have 1,000 parts and unpack to 2 GiB, of which 16 MiB may be anything but large sheets and their text")
	}
	var checks errgroup.Group
	checks.SetLimit(2)
	for _, part := range archive.File {
		if depth := recordDepthOf(part); depth > 0 {
			checks.Go(func() error { return checkPart(part, depth) })
		}
	}
	return checks.Wait()
}

// recordDepthOf returns how deep a sheet's rows or the shared texts lie, and 0 for any other part.
func recordDepthOf(part *zip.File) int {
	switch name := strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")); {
	case name == "xl/sharedstrings.xml":
		return 2
	case strings.HasPrefix(name, "xl/worksheets/sheet") && strings.HasSuffix(name, ".xml"):
		return 3
	}
	return 0
}

func checkPart(part *zip.File, recordDepth int) error {
	content, err := part.Open()
	if err != nil {
		return fault("", damaged)
	}
	defer content.Close()
	var texts int
	err = walk(content, recordDepth, func(e element) error {
		if bytes.HasSuffix(e.path, []byte("/si")) {
			if texts++; texts > maxSharedTexts {
				return errRecordTooLong
			}
		}
		return nil
	})
	switch {
	case texts > maxSharedTexts:
		return fault("", "a workbook may have 3,000,000 different texts; save it as CSV")
	case err != nil:
		return fault("", damaged+": its part %s is broken, or has a row of over 1 MiB", quoted(part.Name))
	}
	return nil
}
