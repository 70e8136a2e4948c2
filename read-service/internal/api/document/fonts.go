package document

import (
	"compress/gzip"
	"embed"
	"fmt"
	"io"
	"sync"
	"unicode"

	"github.com/signintech/gopdf/fontmaker/core"
)

// The fonts are compiled in, so a server needs none. A PDF holds only the glyphs that it uses.
// Their licences are in docs/integrate/fonts.txt, so that they are shipped with the programs.
//
//go:embed fonts/*.ttf.gz
var fontFiles embed.FS

// font is a TrueType font, with the characters that it may draw.
type font struct {
	name   string
	data   []byte
	widths map[rune]float64 // at a size of one point
}

// loadFonts returns the fonts in order of preference. The first has every Hangul syllable, and
// the second has the accented letters that the first lacks. They are unpacked for the first PDF.
var loadFonts = sync.OnceValues(func() ([]*font, error) {
	korean, err := loadFont("NanumBarunGothic")
	if err != nil {
		return nil, err
	}
	delete(korean.widths, '\\') // which a Korean font draws as the won sign
	other, err := loadFont("DejaVuSans")
	return []*font{korean, other}, err
})

func loadFont(name string) (*font, error) {
	packed, err := fontFiles.Open("fonts/" + name + ".ttf.gz")
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	f := &font{name: name, widths: map[rune]float64{}}
	if f.data, err = io.ReadAll(unpacked); err != nil {
		return nil, err
	}
	var parsed core.TTFParser
	if err := parsed.ParseFontData(f.data); err != nil {
		return nil, fmt.Errorf("read the font %s: %w", name, err)
	}
	widths := parsed.Widths()
	for code, glyph := range parsed.Chars() {
		// A font can map a character to a glyph with no outline, which would draw nothing.
		r, blank := rune(code), parsed.LocaTable[glyph] == parsed.LocaTable[glyph+1] //nolint:gosec // a font's codes are Unicode's
		if r == ' ' || glyph != 0 && !blank && standsAlone(r) {
			f.widths[r] = float64(widths[glyph]) / float64(parsed.UnitsPerEm())
		}
	}
	return f, nil
}

// standsAlone reports whether a character reads rightly when it is simply drawn after the one before.
// Scripts that join their letters or run from right to left do not, and nor do combining marks.
func standsAlone(r rune) bool {
	return unicode.IsGraphic(r) && !unicode.IsMark(r) && unicode.In(r, unicode.Common, unicode.Latin, unicode.Hangul, unicode.Han,
		unicode.Hiragana, unicode.Katakana, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Georgian)
}
