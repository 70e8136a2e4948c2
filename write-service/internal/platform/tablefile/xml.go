package tablefile

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
)

// The limits of a record: a row, or an element of XML.
const (
	MaxDepth  = 32
	MaxRecord = 1 << 20
)

// recordLimiter stops a parser that would read a whole file in search of the end of one record.
type recordLimiter struct {
	io.Reader
	bytesRead int // since the last record ended
}

func (l *recordLimiter) Read(into []byte) (int, error) {
	if l.bytesRead > MaxRecord+SniffSize {
		return 0, RecordTooLong.with()
	}
	count, err := l.Reader.Read(into)
	l.bytesRead += count
	return count, err
}

// Element is an XML element that has just ended. Its slices are reused, so copy what is to be kept.
type Element struct {
	Path     []byte // local names from the root, each after a slash
	Text     []byte
	Currency string // its attribute Ccy
}

// walker goes through a document, and keeps only the path to the current element.
type walker struct {
	Element
	starts []int // where each open element's name starts in the path
}

// WalkXML checks that a document is well formed, and calls onElementEnd with each element as it ends.
// No element at recordDepth may be longer than MaxRecord, nor may any one tag or text.
func WalkXML(document io.Reader, recordDepth int, onElementEnd func(Element) error) error {
	limited := &recordLimiter{Reader: document}
	decoder := xml.NewDecoder(bufio.NewReaderSize(limited, SniffSize))
	decoder.CharsetReader = charsetReader
	var w walker
	for {
		if len(w.starts) < recordDepth {
			limited.bytesRead = 0
		}
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(w.starts) == 0 {
			return nil
		}
		var ended bool
		if err == nil {
			ended, err = w.step(token)
		}
		if err != nil {
			fault := explainXML(err)
			fault.Line, _ = decoder.InputPos()
			return fault
		}
		if ended {
			if err := onElementEnd(Element{w.Path, bytes.TrimSpace(w.Text), w.Currency}); err != nil {
				return err
			}
			last := len(w.starts) - 1
			w.Path, w.starts, w.Text = w.Path[:w.starts[last]], w.starts[:last], w.Text[:0]
		}
	}
}

func (w *walker) step(token xml.Token) (ended bool, err error) {
	switch token := token.(type) {
	case xml.StartElement:
		if len(w.starts) == MaxDepth {
			return false, XMLTooDeep.with()
		}
		w.starts = append(w.starts, len(w.Path))
		w.Path, w.Text, w.Currency = append(append(w.Path, '/'), token.Name.Local...), w.Text[:0], ""
		for _, attribute := range token.Attr {
			if attribute.Name.Local == "Ccy" {
				w.Currency = attribute.Value
			}
		}
	case xml.EndElement:
		if len(w.starts) == 0 || string(w.Path[w.starts[len(w.starts)-1]+1:]) != token.Name.Local {
			return false, XMLStrayEnd.with(token.Name.Local)
		}
		return true, nil
	case xml.CharData:
		if w.Text = append(w.Text, token...); len(w.Text) > MaxRecord {
			return false, RecordTooLong.with()
		}
	case xml.Directive:
		return false, XMLDoctype.with()
	}
	return false, nil
}

func explainXML(err error) Fault {
	if fault, isFault := errors.AsType[Fault](err); isFault {
		return fault
	}
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF) || isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return XMLCutShort.with()
	case isSyntax:
		return XMLMalformed.with(syntax.Msg)
	}
	return XMLMalformed.with(err)
}

func charsetReader(label string, text io.Reader) (io.Reader, error) {
	var known charset.Encoding
	if known.UnmarshalText([]byte(label)) == nil {
		return Decode(text, known), nil
	}
	other, err := htmlindex.Get(label)
	if err != nil {
		return nil, XMLEncoding.with(label)
	}
	return other.NewDecoder().Reader(text), nil
}
