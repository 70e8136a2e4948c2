package iso20022

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/wonjang/wonjang/shared/plainxml"
)

const (
	maxBytes = 64 << 10
	maxDepth = 32
)

// parse returns a document's root.
func parse(document []byte) (root element, err error) {
	if len(document) > maxBytes {
		return root, fmt.Errorf("it is over %d KiB", maxBytes>>10)
	}
	if elements, plain := plainxml.Read(document); plain {
		root, _ = treeOf(elements, elements[0].Value)
		return root, nil
	}
	return parseAny(document)
}

// treeOf returns the first of some elements with all that is in it, and the elements that follow those.
func treeOf(elements []plainxml.Element, space string) (e element, rest []plainxml.Element) {
	first := &elements[0]
	e.XMLName, e.Text = xml.Name{Space: space, Local: first.Name}, first.Text
	if first.Attribute == "Ccy" {
		e.Currency = first.Value
	}
	for rest = elements[1:]; len(rest) > 0 && rest[0].Depth > first.Depth; {
		var child element
		child, rest = treeOf(rest, space)
		e.Children = append(e.Children, child)
	}
	return e, rest
}

// parseAny builds the tree from tokens, because the reflection in xml.Decoder.Decode would double the cost.
func parseAny(document []byte) (root element, err error) {
	type unfinished struct {
		element
		text []byte
	}
	open := make([]unfinished, 1, 8) // the first is the document itself
	decoder := xml.NewTokenDecoder(&strictTokens{Decoder: xml.NewDecoder(bytes.NewReader(document))})
	for err == nil {
		var token xml.Token
		token, err = decoder.Token()
		switch innermost := &open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			open = append(open, unfinished{element: element{XMLName: token.Name, Currency: currencyOf(token)}})
		case xml.CharData:
			innermost.text = append(innermost.text, token...)
		case xml.EndElement:
			innermost.Text = string(innermost.text)
			parent := &open[len(open)-2]
			parent.Children, open = append(parent.Children, innermost.element), open[:len(open)-1]
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return root, err
	case len(open[0].Children) == 0:
		return root, errors.New("it has no XML element")
	}
	return open[0].Children[0], nil
}

func currencyOf(start xml.StartElement) (currency string) {
	for _, attribute := range start.Attr {
		if attribute.Name.Local == "Ccy" {
			currency = attribute.Value
		}
	}
	return currency
}

// strictTokens passes tokens on, and fails at the first that a message may not have.
type strictTokens struct {
	*xml.Decoder
	depth, roots int
}

func (s *strictTokens) Token() (xml.Token, error) {
	token, err := s.RawToken()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, fmt.Errorf("it is not well-formed XML at line %d", syntax.Line) // the decoder's own text can quote a value
	}
	switch token := token.(type) {
	case xml.Directive:
		return nil, errors.New("it has a DOCTYPE")
	case xml.StartElement:
		if s.depth == 0 {
			s.roots++
		}
		if s.depth++; s.depth > maxDepth {
			return nil, fmt.Errorf("it is over %d elements deep", maxDepth)
		}
		if s.roots > 1 {
			return nil, errors.New("it has a second root element")
		}
	case xml.EndElement:
		s.depth--
	case xml.CharData:
		if s.depth == 0 && len(bytes.Trim(token, " \t\r\n\uFEFF")) > 0 {
			return nil, errors.New("it has text outside its root element")
		}
	}
	return token, err
}
