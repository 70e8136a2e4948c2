package iso20022

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/plainxml"
)

const namespace = "urn:iso:std:iso:20022:tech:xsd:"

// element is an XML element, to be written or as read. A message has a few
// values at the ends of long paths, which suits a tree better than structs.
type element struct {
	XMLName   xml.Name // of an element that is to be written, it may be a path
	Namespace string   // is set only on an element that is to be written
	Currency  string
	Text      string
	Children  []element
}

// group returns nested elements along a path such as "A/B/C", with the children in the innermost.
// With no children it returns the zero element, which is left out of a message.
func group(path string, children ...element) element {
	children = slices.DeleteFunc(children, func(e element) bool { return e.XMLName.Local == "" })
	if len(children) == 0 {
		return element{}
	}
	return nest(path, element{Children: children})
}

// leaf is like group, with text in the innermost element.
func leaf(path, text string) element {
	if text == "" {
		return element{}
	}
	return nest(path, element{Text: text})
}

// nest wraps an element that is to be written in those that a path names. The last name is its own.
func nest(path string, innermost element) element {
	innermost.XMLName.Local = path
	return innermost
}

func write(message string, content element) []byte {
	document := bytes.NewBuffer(append(make([]byte, 0, 1280), xml.Header...))
	root := nest("Document", element{Namespace: namespace + message, Children: []element{content}})
	root.writeTo(document)
	return document.Bytes()
}

// writeTo writes XML by hand, because xml.Marshal's reflection would be a tenth of a payment's cost.
// That is safe, since element names come only from this package and all text is escaped.
func (e *element) writeTo(document *bytes.Buffer) {
	document.WriteByte('<')
	path := e.XMLName.Local
	for outer, inner, deeper := strings.Cut(path, "/"); ; outer, inner, deeper = strings.Cut(inner, "/") {
		if document.WriteString(outer); !deeper {
			break
		}
		document.WriteString("><")
	}
	for _, attribute := range [...]struct{ name, value string }{{"xmlns", e.Namespace}, {"Ccy", e.Currency}} {
		if attribute.value != "" {
			document.WriteString(" " + attribute.name + `="`)
			plainxml.Escape(document, attribute.value)
			document.WriteByte('"')
		}
	}
	document.WriteByte('>')
	plainxml.Escape(document, e.Text)
	for i := range e.Children {
		e.Children[i].writeTo(document)
	}
	for end := len(path); end > 0; {
		start := strings.LastIndexByte(path[:end], '/') + 1
		document.WriteString("</")
		document.WriteString(path[start:end])
		document.WriteByte('>')
		end = start - 1
	}
}

// reader reads values by their paths under one element, and remembers the first fault.
// A value that appears twice is a fault, because two programs could read it differently.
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
	r.enter(path)
	return r
}

// enter goes down to the one element at a path.
func (r *reader) enter(path string) {
	if r.at = r.one(path); r.at.XMLName.Local == "" {
		r.fail(path, "is required")
	}
}

func (r *reader) fail(path, complaint string) {
	r.err = cmp.Or(r.err, errors.New(path+" "+complaint))
}

func (r *reader) all(path string) []element { return r.at.appendAll(nil, path) }

// appendAll adds the elements at a path under e, in the document's order.
func (e *element) appendAll(found []element, path string) []element {
	name, rest, deeper := strings.Cut(path, "/")
	for i := range e.Children {
		switch child := &e.Children[i]; {
		case child.XMLName.Local != name || child.XMLName.Space != e.XMLName.Space:
		case deeper:
			found = child.appendAll(found, rest)
		default:
			found = append(found, *child)
		}
	}
	return found
}

// one returns the element at a path, or the zero element if there is none.
func (r *reader) one(path string) element {
	found := r.at.appendAll(make([]element, 0, 1), path)
	if len(found) > 1 {
		r.fail(path, "appears more than once")
	}
	if len(found) == 0 {
		return element{}
	}
	return found[0]
}

func (r *reader) optional(path string, maxLength int) string {
	text := strings.TrimSpace(r.one(path).Text)
	if utf8.RuneCountInString(text) > maxLength {
		r.fail(path, fmt.Sprintf("is over %d characters", maxLength))
	}
	return text
}

func (r *reader) required(path string, maxLength int) string {
	text := r.optional(path, maxLength)
	if text == "" {
		r.fail(path, "is required")
	}
	return text
}
