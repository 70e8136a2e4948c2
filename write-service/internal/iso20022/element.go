package iso20022

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxBytes = 64 << 10
	maxDepth = 32

	namespace = "urn:iso:std:iso:20022:tech:xsd:"
)

// element is an XML element, to be written or as read. A message has a few
// values at the ends of long paths, which suits a tree better than structs.
type element struct {
	XMLName   xml.Name
	Namespace string    `xml:"xmlns,attr,omitempty"` // written here, as one in XMLName is not passed down to the children
	Currency  string    `xml:"Ccy,attr,omitempty"`
	Text      string    `xml:",chardata"`
	Children  []element `xml:",any"`
}

// group returns the elements along a path, with children in the last. Like leaf,
// it is left out of a message if it has nothing to hold.
func group(path string, children ...element) element {
	children = slices.DeleteFunc(children, func(e element) bool { return e.XMLName.Local == "" })
	if len(children) == 0 {
		return element{}
	}
	return nest(path, element{Children: children})
}

func leaf(path, text string) element {
	if text == "" {
		return element{}
	}
	return nest(path, element{Text: text})
}

func nest(path string, innermost element) element {
	name, rest, deeper := strings.Cut(path, "/")
	if deeper {
		innermost = element{Children: []element{nest(rest, innermost)}}
	}
	innermost.XMLName.Local = name
	return innermost
}

func write(message string, content element) []byte {
	document, err := xml.Marshal(nest("Document", element{Namespace: namespace + message, Children: []element{content}}))
	if err != nil {
		panic(err) // only an element with no name fails; text is escaped, whatever it holds
	}
	return append([]byte(xml.Header), document...)
}

// reader takes values from under one element, and keeps the first fault. It
// refuses a value that appears twice, which two programs could read differently.
type reader struct {
	at  element
	err error
}

// read parses a message, and returns a reader of the one element at a path.
func read(document []byte, message, path string) *reader {
	root, err := parse(document)
	if err == nil && root.XMLName != (xml.Name{Space: namespace + message, Local: "Document"}) {
		err = errors.New("its root is not the Document of a " + message)
	}
	r := &reader{at: root, err: err}
	if r.at = r.one(path); r.at.XMLName.Local == "" {
		r.fail(path, "is required")
	}
	return r
}

func (r *reader) fail(path, complaint string) {
	r.err = cmp.Or(r.err, errors.New(path+" "+complaint))
}

func (r *reader) all(path string) []element {
	found := []element{r.at}
	for name := range strings.SplitSeq(path, "/") {
		var next []element
		for _, parent := range found {
			for _, child := range parent.Children {
				if child.XMLName == (xml.Name{Space: parent.XMLName.Space, Local: name}) {
					next = append(next, child)
				}
			}
		}
		found = next
	}
	return found
}

func (r *reader) one(path string) element {
	found := r.all(path)
	if len(found) > 1 {
		r.fail(path, "appears more than once")
	}
	if len(found) == 0 {
		return element{}
	}
	return found[0]
}

func (r *reader) optional(path string, longest int) string {
	text := strings.TrimSpace(r.one(path).Text)
	if utf8.RuneCountInString(text) > longest {
		r.fail(path, fmt.Sprintf("is over %d characters", longest))
	}
	return text
}

func (r *reader) required(path string, longest int) string {
	text := r.optional(path, longest)
	if text == "" {
		r.fail(path, "is required")
	}
	return text
}

func parse(document []byte) (root element, err error) {
	if len(document) > maxBytes {
		return root, fmt.Errorf("it is over %d KiB", maxBytes>>10)
	}
	decoder := xml.NewTokenDecoder(&guard{Decoder: xml.NewDecoder(bytes.NewReader(document))})
	if err = decoder.Decode(&root); errors.Is(err, io.EOF) {
		return root, errors.New("it has no XML element")
	}
	for err == nil { // to the end, where the guard refuses a second root
		_, err = decoder.Token()
	}
	if !errors.Is(err, io.EOF) {
		return element{}, err
	}
	return root, nil
}

// guard passes tokens on, and stops at the first that no message has.
type guard struct {
	*xml.Decoder
	depth, roots int
}

func (g *guard) Token() (xml.Token, error) {
	token, err := g.RawToken()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, fmt.Errorf("it is not well-formed XML at line %d", syntax.Line) // its own words can quote a value
	}
	switch token := token.(type) {
	case xml.Directive:
		return nil, errors.New("it has a DOCTYPE")
	case xml.StartElement:
		if g.depth == 0 {
			g.roots++
		}
		if g.depth++; g.depth > maxDepth {
			return nil, fmt.Errorf("it is over %d elements deep", maxDepth)
		}
		if g.roots > 1 {
			return nil, errors.New("it has a second root element")
		}
	case xml.EndElement:
		g.depth--
	case xml.CharData:
		if g.depth == 0 && len(bytes.Trim(token, " \t\r\n\uFEFF")) > 0 {
			return nil, errors.New("it has text outside its root element")
		}
	}
	return token, err
}
