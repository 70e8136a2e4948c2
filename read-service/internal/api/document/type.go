package document

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/wonjang/wonjang/shared/typed"
)

// fontOf returns the font that draws a character, or nil.
func (p *paper) fontOf(r rune) *font {
	for _, f := range p.fonts {
		if _, has := f.widths[r]; has {
			return f
		}
	}
	return nil
}

// printable returns text that the fonts can draw. A character that they lack is written as its code, so that it does not vanish.
func (p *paper) printable(text string) string {
	var drawn strings.Builder
	for _, r := range typed.Normal(text) {
		switch {
		case unicode.IsSpace(r):
			drawn.WriteByte(' ')
		case p.fontOf(r) != nil:
			drawn.WriteRune(r)
		default:
			p.hasCodes = true
			fmt.Fprintf(&drawn, "[%U]", r)
		}
	}
	return drawn.String()
}

// width measures printable text.
func (p *paper) width(text string, size float64) (width float64) {
	for _, r := range text {
		width += p.fontOf(r).widths[r] * size
	}
	return width
}

// wrap cuts any text into printable lines of a width. It breaks at a space or before a bracket if it can.
func (p *paper) wrap(text string, size, width float64) (lines []string) {
	for rest := strings.TrimSpace(p.printable(text)); rest != ""; {
		end, gap, used := len(rest), 0, 0.0
		for i, r := range rest {
			if r == ' ' || r == '[' {
				gap = i
			}
			if used += p.fontOf(r).widths[r] * size; used > width && i > 0 {
				if end = i; gap > 0 {
					end = gap
				}
				break
			}
		}
		lines, rest = append(lines, strings.TrimSpace(rest[:end])), strings.TrimSpace(rest[end:])
	}
	return lines
}

// write draws one line of printable text from x, on the baseline y. Each run of it is in the font that has its characters.
func (p *paper) write(x, y float64, text string, in style) {
	p.pdf.SetTextColor(in.grey, in.grey, in.grey)
	for text != "" {
		f := p.fontOf([]rune(text)[0])
		end := strings.IndexFunc(text, func(r rune) bool { return p.fontOf(r) != f })
		if end < 0 {
			end = len(text)
		}
		if !p.added[f] {
			p.added[f] = true
			p.note(p.pdf.AddTTFFontData(f.name, f.data))
		}
		if p.note(p.pdf.SetFont(f.name, "", in.size)); p.err != nil {
			return
		}
		p.pdf.SetXY(x, y)
		p.note(p.pdf.Text(text[:end]))
		x, text = x+p.width(text[:end], in.size), text[end:]
	}
}

// writeLeftOf draws a line that ends at x. It is made smaller if it has to be, since a figure must never be cut or broken.
func (p *paper) writeLeftOf(x, y, room float64, text string, in style) {
	if width := p.width(text, in.size); width > room {
		in.size *= room / width
	}
	p.write(x-p.width(text, in.size), y, text, in)
}
