package statement

import (
	"regexp"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEverythingIsWordedInBothLanguages(t *testing.T) {
	t.Parallel()
	argumentsOf := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\{\d\}`).FindAllString(text, -1))))
	}
	for code, w := range wordings {
		assert.Equal(t, argumentsOf(w.english), argumentsOf(w.korean), code)
		if code != plainText {
			assert.Regexp(t, `[a-z]{2} `, w.english, code)
			assert.Regexp(t, `[가-힣]{2}`, w.korean, code)
		}
	}
	for topic, choices := range choicesOf {
		for _, choice := range choices {
			if topic != TopicZone {
				assert.NotEqual(t, choice, ChoiceIn(topic, choice, English))
				assert.Regexp(t, `[가-힣]`, ChoiceIn(topic, choice, Korean))
			}
		}
	}
}

func TestAStoredMessageIsWordedLater(t *testing.T) {
	t.Parallel()
	m := notBookedRow.with("{1}\x00").at(Place{Sheet: "A", Row: 3})
	m.More = 2
	stored, err := json.Marshal([]any{m, "row 2: from an earlier release", Message{Code: "newer", Args: []string{"5"}}})
	require.NoError(t, err)
	var read []Message
	require.NoError(t, json.Unmarshal(stored, &read))
	assert.Equal(t, []string{`sheet "A", row 3: its status is "{1}", so it is left out (and 2 more like it)`, "row 2: from an earlier release", "newer 5"}, Texts(read, English))
	assert.Equal(t, `시트 "A", 3행: 상태가 "{1}"이어서 제외했습니다 (같은 경우 2건 더 있음)`, read[0].In(Korean))
}
