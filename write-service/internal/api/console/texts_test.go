package console

import (
	"cmp"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
)

var hangul = regexp.MustCompile(`\p{Hangul}`)

func TestEveryTextIsInBothLanguages(t *testing.T) {
	places := func(text string) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`\{\d\}`).FindAllString(text, -1)))
	}
	for key, text := range texts {
		if !assert.Len(t, text, 2, key) || key == "other_language" {
			continue
		}
		assert.Regexp(t, hangul, text[korean], key)
		assert.Regexp(t, `[A-Za-z]`, text[english], key)
		assert.NotRegexp(t, hangul, text[english], key)
		assert.Equal(t, places(text[korean]), places(text[english]), key)
	}
}

func TestEveryTextThatIsUsedExists(t *testing.T) {
	var used []string
	add := func(prefix string, names ...string) {
		for _, name := range names {
			used = append(used, prefix+name)
		}
	}
	for _, pattern := range []string{"*.go", "templates/*.html", "templates/pages/*.html"} {
		names, _ := fs.Glob(os.DirFS("."), pattern)
		for _, name := range names {
			source, err := os.ReadFile(name)
			require.NoError(t, err)
			for _, match := range regexp.MustCompile(`\bsay[ (]"([\w.-]*\w)"`).FindAllSubmatch(source, -1) {
				add("", string(match[1]))
			}
		}
	}
	require.NotEmpty(t, used)
	for _, l := range listings {
		add("", "title."+l.name, "about."+l.name, "empty."+l.name)
		add("column.", l.headings...)
		add(cmp.Or(l.group, "status")+".", l.statuses...)
	}
	for _, a := range actions {
		add("", "do."+a.name, "done."+a.name)
		for _, f := range a.fields {
			add("", "ask."+a.name, "field."+f.Name)
			add(f.Name+".", f.Choices...)
		}
	}
	for _, status := range transfer.Statuses {
		add("", "status."+string(status))
	}
	for step := range reconcile.Steps {
		add("", "next."+string(step), "advice."+string(step))
	}
	for _, cause := range reconcile.Causes {
		assert.Contains(t, causeFields[0].Choices, string(cause))
	}
	for _, role := range operator.Roles {
		add("role.", string(role))
	}
	for _, key := range used {
		assert.NotNil(t, texts[key], key)
	}
}

// A word that is written in a template would be the same in both languages.
func TestTemplatesHaveNoWordsOfTheirOwn(t *testing.T) {
	actions, tags := regexp.MustCompile(`(?s)\{\{.*?\}\}`), regexp.MustCompile(`(?s)<[^>]*>`)
	require.NoError(t, fs.WalkDir(files, "templates", func(name string, _ fs.DirEntry, err error) error {
		source, _ := files.ReadFile(name)
		shown := tags.ReplaceAllString(actions.ReplaceAllString(string(source), ""), " ")
		assert.Empty(t, regexp.MustCompile(`\pL{2,}`).FindAllString(strings.ReplaceAll(shown, "HTTP", ""), -1), name)
		return err
	}))
}

func TestAmountsAndTimesReadAsPeopleWriteThem(t *testing.T) {
	assert.Equal(t, "1,250,000원", korean.money(1_250_000, "KRW"))
	assert.Equal(t, "90,071,992,547,409.91 USD", korean.money(1<<53-1, "USD"))
	assert.Equal(t, "-0.05 EUR", english.money(-5, "EUR"))
	assert.Equal(t, "-1,000 JPY", english.money(-1000, "JPY"))

	assert.Equal(t, "1일 2시간", korean.span(26*time.Hour+time.Minute))
}
