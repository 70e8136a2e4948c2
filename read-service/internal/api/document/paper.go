package document

import (
	"cmp"
	"fmt"
	"time"

	"github.com/signintech/gopdf"
)

// The page is A4, and lengths are in points.
const (
	left, right = 42.0, 553.0
	top, bottom = 48.0, 780.0
	footerLine  = 806.0
	leading     = 1.4 // times a text's size
	padding     = 4.0 // inside a cell
)

type style struct {
	size float64
	grey uint8
}

var (
	titleStyle = style{20, 0}
	bodyStyle  = style{10, 0}
	labelStyle = style{10, 90}
	rowStyle   = style{8, 0}
	faintStyle = style{8, 90}
)

// paper is a PDF that is being written from top to bottom. It keeps its first error until finish.
type paper struct {
	pdf      gopdf.GoPdf
	language Language
	fonts    []*font
	added    map[*font]bool
	y        float64 // where the next thing goes
	onPage   func()  // draws what every further page starts with
	hasCodes bool    // some character is written as its code
	err      error
}

func newPaper(language Language, title string, issuedAt time.Time) (*paper, error) {
	fonts, err := loadFonts()
	if err != nil {
		return nil, err
	}
	p := &paper{language: language, fonts: fonts, added: map[*font]bool{}, onPage: func() {}}
	p.pdf.Start(gopdf.Config{PageSize: *gopdf.PageSizeA4})
	p.pdf.SetInfo(gopdf.PdfInfo{Title: title, Producer: "Wonjang", CreationDate: issuedAt})
	p.newPage()
	p.write(left, p.y+titleStyle.size, title, titleStyle)
	p.y += 2 * titleStyle.size
	p.rule(0)
	return p, nil
}

func (p *paper) note(err error) { p.err = cmp.Or(p.err, err) }

func (p *paper) newPage() {
	p.pdf.AddPage()
	p.y = top
	p.onPage()
}

// need starts a new page unless this one has room for a height.
func (p *paper) need(height float64) {
	if p.y+height > bottom {
		p.newPage()
	}
}

func (p *paper) rule(grey uint8) {
	p.pdf.SetStrokeColor(grey, grey, grey)
	p.pdf.SetLineWidth(0.5)
	p.pdf.Line(left, p.y, right, p.y)
}

// line is one line of a cell.
type line struct {
	text string
	style
}

// cell is the part of a row that is in one column.
type cell struct {
	width  float64
	figure bool // it is set to the right
	lines  []line
}

// text returns a cell of any text, wrapped to a width.
func (p *paper) text(width float64, in style, text string) cell {
	c := cell{width: width}
	for _, wrapped := range p.wrap(text, in.size, width-2*padding) {
		c.lines = append(c.lines, line{wrapped, in})
	}
	return c
}

// amount returns a cell of one line that is set to the right.
func (p *paper) amount(in style, text string) cell {
	return cell{width: amountWidth, figure: true, lines: []line{{p.printable(text), in}}}
}

// row draws cells side by side, with a rule under them. It is split between pages only if it is very tall.
func (p *paper) row(size float64, cells ...cell) {
	const keptTogether = 12 // lines
	count := 1
	for _, c := range cells {
		count = max(count, len(c.lines))
	}
	p.need(float64(min(count, keptTogether))*size*leading + 2*padding)
	p.y += padding
	for i := range count {
		p.need(size * leading)
		x := left
		for _, c := range cells {
			switch {
			case i >= len(c.lines):
			case c.figure:
				p.writeLeftOf(x+c.width-padding, p.y+size, c.width-2*padding, c.lines[i].text, c.lines[i].style)
			default:
				p.write(x+padding, p.y+size, c.lines[i].text, c.lines[i].style)
			}
			x += c.width
		}
		p.y += size * leading
	}
	p.y += padding
	p.rule(210)
}

// field draws a label and its value, unless that is empty.
func (p *paper) field(label, value string) {
	const labelWidth = 130
	if value != "" {
		p.row(bodyStyle.size, p.text(labelWidth, labelStyle, label), p.text(right-left-labelWidth, bodyStyle, value))
	}
}

func (p *paper) paragraph(in style, text string) {
	p.y += in.size
	for _, wrapped := range p.wrap(text, in.size, right-left-2*padding) {
		p.need(in.size * leading)
		p.write(left+padding, p.y+in.size, wrapped, in)
		p.y += in.size * leading
	}
}

// finish puts a footer and a number on each page, and returns the file.
func (p *paper) finish(footer string) ([]byte, error) {
	if p.hasCodes {
		p.paragraph(faintStyle, p.language.say(
			"글꼴에 없는 문자는 대괄호 안에 유니코드 번호로 표시했습니다.",
			"A character that the font lacks is shown as its Unicode number, in square brackets."))
	}
	pages := p.pdf.GetNumberOfPages()
	for page := 1; page <= pages; page++ {
		p.note(p.pdf.SetPage(page))
		p.write(left+padding, footerLine, p.printable(footer), faintStyle)
		p.writeLeftOf(right-padding, footerLine, right-left, fmt.Sprintf("%d / %d", page, pages), faintStyle)
	}
	if p.err != nil {
		return nil, fmt.Errorf("write a PDF: %w", p.err)
	}
	return p.pdf.GetBytesPdfReturnErr()
}
