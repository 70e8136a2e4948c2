// Package plainxml reads the plainest XML, which nearly every payment message is, many times
// faster than encoding/xml. It refuses nothing: what it does not take is for encoding/xml to read or refuse.
//
// A plain document has at most the usual declaration, and then one root whose only attribute is xmlns.
// Every other element has at most one attribute, and no name has a prefix. There is no reference, comment,
// CDATA, empty-element tag or carriage return. So each name and text is just the bytes that were written.
package plainxml

import (
	"bytes"
	"encoding/xml"
	"strings"
	"unicode/utf8"
)

const (
	declaration = `<?xml version="1.0" encoding="UTF-8"?>`
	maxDepth    = 16
	blank       = " \t\n"
)

// Element is one element of a document.
type Element struct {
	Name             string
	Attribute, Value string // of the root, xmlns and the namespace of every element
	Text             string // all that is not in a child
	Depth            int    // zero for the root
}

// Read returns a document's elements in the order in which they start, if it is plain and well-formed.
func Read(document []byte) (elements []Element, plain bool) {
	rest := strings.Trim(strings.TrimPrefix(string(document), declaration), blank)
	elements = make([]Element, 0, min(strings.Count(rest, "</"), 64))
	open := make([]int, 0, maxDepth)
	for {
		text, tagged, found := cut(rest, '<')
		tag, after, closed := cut(tagged, '>')
		if !found || !closed || !isPlain(text) || len(open) == 0 && text != "" {
			return nil, false
		}
		rest = after
		if text != "" {
			// Joining many pieces would take quadratic time, and only white space is usual between children.
			within := &elements[open[len(open)-1]]
			if within.Text += text; len(within.Text) > 1024 {
				return nil, false
			}
		}
		if name, ends := strings.CutPrefix(tag, "/"); ends {
			if len(open) == 0 || elements[open[len(open)-1]].Name != name {
				return nil, false
			}
			if open = open[:len(open)-1]; len(open) == 0 {
				return elements, rest == ""
			}
			continue
		}
		element, ok := readStart(tag)
		if !ok || len(open) == maxDepth || (len(open) == 0) != (element.Attribute == "xmlns") {
			return nil, false
		}
		element.Depth = len(open)
		open, elements = append(open, len(elements)), append(elements, element)
	}
}

func cut(text string, at byte) (before, after string, found bool) {
	if i := strings.IndexByte(text, at); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, "", false
}

func readStart(tag string) (e Element, ok bool) {
	if isName(tag) {
		return Element{Name: tag}, tag != "xmlns"
	}
	name, attribute, _ := cut(tag, ' ')
	e.Name = name
	var quoted, rest string
	e.Attribute, quoted, _ = strings.Cut(attribute, `="`)
	e.Value, rest, ok = strings.Cut(quoted, `"`)
	return e, ok && rest == "" && isName(name) && name != "xmlns" && isName(e.Attribute) && isPlain(e.Value) && !strings.Contains(e.Value, "<")
}

// isName takes ASCII letters, and digits after the first.
func isName(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return text != ""
}

// isPlain reports whether every character is one that XML allows, and stands for itself.
func isPlain(text string) bool {
	for _, c := range text {
		if c < ' ' && c != '\t' && c != '\n' || c == '&' || c == '>' || c >= utf8.RuneError {
			return false
		}
	}
	return true
}

// Escape writes what xml.EscapeText does, which for most text is the text itself.
func Escape(document *bytes.Buffer, text string) {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '&' || c == '<' || c == '>' || c == '"' || c == '\'' {
			_ = xml.EscapeText(document, []byte(text)) // writing to a Buffer cannot fail
			return
		}
	}
	document.WriteString(text)
}
