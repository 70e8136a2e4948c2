package tablefile

import (
	"archive/zip"
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"
)

// LargePart is the size of a sheet above which it is not counted as held in memory.
const LargePart = 1 << 20

const (
	maxParts       = 1000
	maxSharedTexts = 3_000_000 // excelize keeps 40 bytes for each
	encryptedFlag  = 1
)

// IsWorkbook reports whether the members of a ZIP are those of an xlsx workbook. For a spreadsheet that cannot be read, it returns the fault.
func IsWorkbook(members []*zip.File) (bool, error) {
	has := func(name string) bool {
		return slices.ContainsFunc(members, func(f *zip.File) bool { return strings.EqualFold(strings.ReplaceAll(f.Name, `\`, "/"), name) })
	}
	switch {
	case slices.ContainsFunc(members, func(f *zip.File) bool { return f.Flags&encryptedFlag != 0 }):
		return false, HasPassword.with()
	case has("xl/workbook.bin"):
		return false, OtherSpreadsheet.with("xlsb")
	case has("mimetype") && has("content.xml"):
		return false, OtherSpreadsheet.with("OpenDocument")
	}
	return has("[Content_Types].xml") || has("xl/workbook.xml"), nil
}

// SheetRows yields a sheet's rows, blank ones too, or a fault and nothing more.
func SheetRows(workbook *excelize.File, sheet string, options ...excelize.Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		rows, err := workbook.Rows(sheet)
		if err != nil {
			yield(Row{}, DamagedZip.with())
			return
		}
		defer rows.Close()
		for number := 1; err == nil && rows.Next(); number++ {
			row := Row{Number: number, Hidden: rows.GetRowOpts().Hidden}
			if row.Cells, err = rows.Columns(options...); err == nil && !yield(row, nil) {
				return
			}
		}
		if err != nil || rows.Error() != nil {
			yield(Row{}, DamagedZip.with())
		}
	}
}

// CheckWorkbook enforces limits before excelize opens a workbook, and returns its size unpacked. It
// also finds broken XML, at which excelize would end a sheet early and report no error.
func CheckWorkbook(parts []*zip.File, maxUnpacked, maxInMemory uint64) (unpacked uint64, err error) {
	var inMemory uint64
	for _, part := range parts {
		size := min(part.UncompressedSize64, maxUnpacked+1) // archive/zip refuses to read more than a part declares
		if unpacked += size; size <= LargePart || recordDepthOf(part) == 0 {
			inMemory += size
		}
	}
	if len(parts) > maxParts || unpacked > maxUnpacked || inMemory > maxInMemory {
		return 0, WorkbookTooLarge.with()
	}
	var checks errgroup.Group
	checks.SetLimit(2)
	for _, part := range parts {
		if depth := recordDepthOf(part); depth > 0 {
			checks.Go(func() error { return checkPart(part, depth) })
		}
	}
	return unpacked, checks.Wait()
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
		return DamagedZip.with()
	}
	defer content.Close()
	var texts int
	err = WalkXML(content, recordDepth, func(e Element) error {
		if bytes.HasSuffix(e.Path, []byte("/si")) {
			if texts++; texts > maxSharedTexts {
				return TooManyTexts.with()
			}
		}
		return nil
	})
	switch {
	case texts > maxSharedTexts:
		return TooManyTexts.with()
	case err != nil:
		return DamagedPart.with(part.Name)
	}
	return nil
}
