package history

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"
)

func mayMatch(summary Summary, text Text) bool {
	probe := text.Probe()
	var values []bool
	for _, bit := range probe.Bits() {
		values = append(values, summary[bit/8]&(0x80>>(bit%8)) != 0)
	}
	return probe.MayMatch(values)
}

func TestWhatASearchMatches(t *testing.T) {
	memo := func(text string) Entry { return Entry{Memo: text} }
	name := func(text string) Entry { return Entry{Counterparty: Counterparty{Name: text}} }
	for _, c := range []struct {
		entry         Entry
		finds, misses []string
	}{
		{memo("March RENT"), []string{"rent", "ｒｅｎｔ", " march  rent ", "h r", "re\u200bnt"}, []string{"r_nt", "r%t", "r*t", "rents"}},
		{memo("100% off_peak"), []string{"%", "f_p"}, []string{"1%f", `\`}},
		{memo(norm.NFD.String("3월 월세")), []string{"월세", norm.NFD.String("월세")}, []string{"워", "전세"}},
		{memo("ﾗｰﾒﾝ Straße ΟΔΟΣ"), []string{"ラーメン", "STRASSE", "οδος"}, nil},
		{Entry{Description: "예금 이자"}, []string{"이자"}, nil},
		{memo("김*수"), []string{"김*수"}, []string{"김철수"}},
		{name("김*수"), []string{"김철수", "김영수", "김*수", "김", norm.NFD.String("김철수")}, []string{"철", "철수", "김밥", "김철호", "김철수님"}},
		{name("김**"), []string{"김철수"}, []string{"박철수"}},
		{name("**수"), []string{"김철수"}, []string{"김철호"}},
		{name("K*m M***u"), []string{"kim minsu", "KIM", "Minsu"}, []string{"min", "rent", "minsu kim"}},
		{name("* 철*"), []string{"김 철수"}, []string{"김", "a"}},
		{name("김철수"), []string{"철", "철수"}, []string{"김영수", "김*수"}},
	} {
		summary := Summarise([]Entry{c.entry})
		for _, typed := range c.finds {
			assert.True(t, NewText(typed).Matches(c.entry), "%q in %+v", typed, c.entry.texts())
			assert.True(t, mayMatch(summary, NewText(typed)), "%q in the summary of %+v", typed, c.entry.texts())
		}
		for _, typed := range c.misses {
			assert.False(t, NewText(typed).Matches(c.entry), "%q in %+v", typed, c.entry.texts())
		}
	}
}

func TestASummaryHidesNoMatchAndRulesOutMostSearches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	syllables := func(count int) string {
		text := make([]rune, count)
		for i := range text {
			text[i] = '가' + random.Int32N(300)
		}
		return string(text)
	}
	entries := make([]Entry, BlockSize)
	for i := range entries {
		entries[i] = Entry{Counterparty: Counterparty{Name: syllables(3)}, Memo: fmt.Sprintf("Order number %d", 500_000+i)}
	}
	summary, passed := Summarise(entries), 0
	for _, e := range entries {
		start := random.IntN(len(e.Memo) - 7)
		assert.True(t, mayMatch(summary, NewText(e.Memo[start:start+2+random.IntN(6)])))
		assert.True(t, mayMatch(summary, NewText(e.Counterparty.Name)))
		for _, absent := range []string{syllables(4), fmt.Sprintf("Order number %d", 600_000+random.IntN(300_000))} {
			if mayMatch(summary, NewText(absent)) {
				passed++
			}
		}
	}
	assert.Less(t, passed, 2*len(entries)/20)
}
