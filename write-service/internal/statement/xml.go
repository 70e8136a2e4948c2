package statement

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

const (
	maxDepth  = 32
	maxRecord = 1 << 20
)

// A CSV file's title can be in angle brackets too.
var looksLikeMarkup = regexp.MustCompile(`^<[?!A-Za-z][^>]*>\s*<|^<[?!]`)

var errRecordTooLong = errors.New("it is over 1 MiB long")

// leash stops a parser that would read a whole file in search of the end of one record.
type leash struct {
	io.Reader
	taken int // since the last record ended
}

func (l *leash) Read(into []byte) (int, error) {
	if l.taken > maxRecord+headSize {
		return 0, errRecordTooLong
	}
	count, err := l.Reader.Read(into)
	l.taken += count
	return count, err
}

// element is an XML element that has just ended. Its bytes are lent.
type element struct {
	path     []byte // local names from the root, each after a slash
	text     []byte
	currency string
}

// walker goes through a document, and keeps only the way to where it is.
type walker struct {
	element
	starts []int // of each open element's name in the path
}

// walk checks that a document is well formed, and gives leave each element as it
// ends. No element at recordDepth may be over maxRecord, nor may any one tag or text.
func walk(document io.Reader, recordDepth int, leave func(element) error) error {
	held := &leash{Reader: document}
	decoder := xml.NewDecoder(bufio.NewReaderSize(held, headSize))
	decoder.CharsetReader = charsetReader
	var w walker
	for {
		if len(w.starts) < recordDepth {
			held.taken = 0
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
			line, _ := decoder.InputPos()
			return fault(fmt.Sprintf("line %d", line), "%s", explainXML(err))
		}
		if ended {
			if err := leave(element{w.path, bytes.TrimSpace(w.text), w.currency}); err != nil {
				return err
			}
			last := len(w.starts) - 1
			w.path, w.starts, w.text = w.path[:w.starts[last]], w.starts[:last], w.text[:0]
		}
	}
}

func (w *walker) step(token xml.Token) (ended bool, err error) {
	switch token := token.(type) {
	case xml.StartElement:
		if len(w.starts) == maxDepth {
			return false, fmt.Errorf("the XML is over %d elements deep", maxDepth)
		}
		w.starts = append(w.starts, len(w.path))
		w.path, w.text, w.currency = append(append(w.path, '/'), token.Name.Local...), w.text[:0], ""
		for _, attribute := range token.Attr {
			if attribute.Name.Local == "Ccy" {
				w.currency = attribute.Value
			}
		}
	case xml.EndElement:
		if len(w.starts) == 0 || string(w.path[w.starts[len(w.starts)-1]+1:]) != token.Name.Local {
			return false, errors.New("the XML is not well formed: an element ends that has not begun")
		}
		return true, nil
	case xml.CharData:
		if w.text = append(w.text, token...); len(w.text) > maxRecord {
			return false, errRecordTooLong
		}
	case xml.Directive:
		return false, errors.New("it has a DOCTYPE, as a web page does and no statement may")
	}
	return false, nil
}

func explainXML(err error) string {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF) || isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return "the XML ends early, so the file is cut short"
	case isSyntax:
		return "the XML is not well formed: " + clip(oneLine(syntax.Msg), 80)
	}
	return clip(oneLine(err.Error()), 120)
}

func charsetReader(label string, text io.Reader) (io.Reader, error) {
	var known Encoding
	if known.UnmarshalText([]byte(label)) == nil {
		return decode(text, known), nil
	}
	other, err := htmlindex.Get(label)
	if err != nil {
		return nil, errors.New("the encoding is not known")
	}
	return other.NewDecoder().Reader(text), nil
}
