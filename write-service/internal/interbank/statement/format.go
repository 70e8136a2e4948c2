package statement

import (
	"cmp"
	"os"

	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// readFile reads an upload, or a member of a ZIP, and works out what it covers.
func (r *fileReader) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	format, err := tablefile.FormatOf(file)
	if err != nil {
		return worded(err)
	}
	r.coverage = coverage{}
	switch format {
	case tablefile.Zip:
		return r.readArchive(path)
	case tablefile.HTML:
		r.setFormat("html")
		err = r.readHTML(tablefile.Decode(file, r.Encoding))
	case tablefile.CSV:
		r.setFormat("csv")
		err = r.readCSV(tablefile.Decode(file, r.Encoding))
	case tablefile.XML:
		err = r.readCamt(tablefile.Decode(file, charset.UTF8)) // XML names its own encoding
	}
	if err == nil {
		r.decidePeriods()
	}
	return err
}

// setFormat names the upload's format. A ZIP keeps its own, whatever is in it.
func (r *fileReader) setFormat(format string) { r.Format = cmp.Or(r.Format, format) }
