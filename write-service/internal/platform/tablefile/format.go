package tablefile

import (
	"bytes"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
)

// Format is what a file is, whatever its name says.
type Format int

// The formats.
const (
	CSV Format = iota + 1
	Zip        // which a workbook is
	HTML
	XML
)

// SniffSize is how much of a file is read to find its format.
const SniffSize = 64 << 10

var (
	// looksLikeMarkup needs more than a leading '<', since a CSV file's title can be in angle brackets too.
	looksLikeMarkup = regexp.MustCompile(`^<[?!A-Za-z][^>]*>\s*<|^<[?!]`)
	looksLikeHTML   = regexp.MustCompile(`(?is)^(<\?xml[^>]*>|<!--.*?-->|\s)*<(!doctype html|html|head|meta|title|style|script|link|body|table|div|p|h\d)[\s>]`)
)

// FormatOf tells a file's format from how it starts. For one that cannot be read, it returns the fault.
func FormatOf(file io.ReaderAt) (Format, error) {
	start := make([]byte, SniffSize)
	size, err := file.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	switch start = start[:size]; {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("PK\x05\x06")):
		return Zip, nil
	case bytes.HasPrefix(start, []byte("\xD0\xCF\x11\xE0")):
		return 0, faultOfCompoundFile(io.NewSectionReader(file, 0, math.MaxInt64))
	case bytes.HasPrefix(start, []byte("%PDF-")):
		return 0, IsPDF.with()
	}
	return formatOfText(start)
}

func formatOfText(start []byte) (Format, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), start) // an error only means that the sample ends inside a character
	switch text = bytes.TrimSpace(text); {
	case len(text) == 0 && len(start) < SniffSize:
		return 0, Empty.with()
	case bytes.IndexByte(text[:min(len(text), 16)], 0) >= 0:
		return 0, NotText.with()
	case bytes.HasPrefix(text, []byte("MIME-Version:")):
		return 0, OtherSpreadsheet.with("MHTML")
	case looksLikeHTML.Match(text):
		return HTML, nil
	case !looksLikeMarkup.Match(text):
		return CSV, nil
	case bytes.Contains(text, []byte("urn:schemas-microsoft-com:office:spreadsheet")):
		return 0, OtherSpreadsheet.with("XML Spreadsheet 2003")
	}
	return XML, nil
}

// Decode returns a file's text as UTF-8. A byte order mark overrides the encoding.
func Decode(file io.Reader, e charset.Encoding) io.Reader {
	fallback := encoding.Nop
	if e == charset.CP949 {
		fallback = korean.EUCKR // which is CP949, despite its name
	}
	return transform.NewReader(file, unicode.BOMOverride(fallback.NewDecoder()))
}

// faultOfCompoundFile tells an old workbook from a new one with a password, which Office wraps in the same container.
func faultOfCompoundFile(file io.Reader) error {
	// The container's directory has the names of its streams in UTF-16.
	stream := []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))
	sectors := make([]byte, SniffSize) // whole sectors, so no name is split
	for {
		size, err := io.ReadFull(file, sectors)
		if bytes.Contains(sectors[:size], stream) {
			return HasPassword.with()
		}
		if err != nil {
			return BinaryWorkbook.with()
		}
	}
}
