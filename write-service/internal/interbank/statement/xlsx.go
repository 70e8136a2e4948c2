package statement

import (
	"archive/zip"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

const maxInMemory = 16 << 20 // of a workbook, unpacked

func (r *fileReader) readWorkbook(path string, parts []*zip.File) error {
	unpacked, err := tablefile.CheckWorkbook(parts, MaxBytes-r.unpacked, maxInMemory)
	if err != nil {
		return worded(err)
	}
	r.unpacked += unpacked
	tempDir, err := os.MkdirTemp("", "wonjang-workbook-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	workbook, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: tablefile.LargePart, TmpDir: tempDir})
	if err != nil || len(workbook.GetSheetList()) == 0 {
		return damagedZip.with()
	}
	defer workbook.Close()
	properties, err := workbook.GetWorkbookProps()
	if err != nil {
		return damagedZip.with()
	}
	if err := r.readSheets(workbook, properties.Date1904 != nil && *properties.Date1904); err != nil {
		return err
	}
	r.decidePeriods()
	return nil
}

func (r *fileReader) readSheets(workbook *excelize.File, from1904 bool) error {
	var unknown *table // the first sheet that seems to be a table, under headings that are not known
	var read int
	for _, sheet := range workbook.GetSheetList() {
		t := &table{fileReader: r, sheet: clean(sheet), cellText: func(r columnRole, value string) string { return cellText(r, value, from1904) }}
		visible, _ := workbook.GetSheetVisible(sheet)
		if visible {
			if err := t.readSheet(workbook, sheet); err != nil {
				return err
			}
		}
		if t.hasHeader {
			read++
		} else if len(t.titles) > 0 || !visible {
			r.leaveOut(Place{Sheet: t.sheet}, sheetLeftOut)
			if unknown == nil && t.likelyHeader(t.titles) >= 0 {
				unknown = t
			}
		}
	}
	switch {
	case read == 0 && unknown != nil:
		return unknown.finish()
	case read == 0:
		return noHeader.with()
	case read > 1:
		r.warn(Place{}, severalSheets, read)
	}
	return nil
}

func (t *table) readSheet(workbook *excelize.File, name string) error {
	for row, err := range tablefile.SheetRows(workbook, name) {
		if t.lacksHeader() {
			break
		}
		if err != nil {
			return worded(err)
		}
		if err := t.readRow(row.Number, row.Cells); err != nil {
			return err
		}
	}
	if !t.hasHeader {
		return nil
	}
	return t.finish()
}

// cellText writes a cell's stored number as text. What the cell displays is not used,
// since a format can round an amount, or put a day before its month.
func cellText(r columnRole, value string, from1904 bool) string {
	if r > balanceColumn || value[0] != '-' && (value[0] < '0' || value[0] > '9') {
		return value
	}
	stored, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil || tablefile.AllDigits(value) && len(value) > 5: // 20260304 and 093000 are as people write them
	case r >= amountColumn:
		return tablefile.StoredAmount(value)
	case r == timeColumn && tablefile.AllDigits(value): // such as 93000, which has lost its leading zero
		return strings.Repeat("0", 6-len(value)) + value
	case stored >= 0 && stored < 200_000: // a date is stored as days since an epoch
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
