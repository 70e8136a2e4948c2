package console

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"
)

// locale is a language of the console. It indexes a text.
type locale int

const (
	korean locale = iota
	english
)

const languageCookie = "wonjang_language"

var (
	locales = []locale{korean, english}
	matcher = language.NewMatcher([]language.Tag{language.Korean, language.English})

	// texts has everything that the console says, by key, with places such as {1}.
	texts = readTexts()
)

func readTexts() map[string][]string {
	all := map[string][]string{}
	names, _ := fs.Glob(files, "texts/*.yaml")
	for _, name := range names {
		var some map[string][]string
		content, _ := files.ReadFile(name)
		if err := yaml.Unmarshal(content, &some); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
		maps.Copy(all, some)
	}
	return all
}

// chooseLocale follows the language switch, which it remembers, and then the browser.
func chooseLocale(c *fiber.Ctx) locale {
	_, chosen := language.MatchStrings(matcher, c.Query("lang"), c.Cookies(languageCookie), c.Get(fiber.HeaderAcceptLanguage))
	if c.Query("lang") != "" {
		setCookie(c, languageCookie, locale(chosen).code(), 365*24*time.Hour)
	}
	return locale(chosen)
}

func (t locale) code() string { return [...]string{"ko", "en"}[t] }

func (t locale) other() locale { return 1 - t }

// say returns a text. A key that has none shows, so that tests find it.
func (t locale) say(key string, values ...string) string {
	if len(texts[key]) != len(locales) {
		return "⟦" + key + "⟧"
	}
	var places []string
	for i, value := range values {
		places = append(places, "{"+strconv.Itoa(i+1)+"}", value)
	}
	return strings.NewReplacer(places...).Replace(texts[key][t])
}

// word names a code, such as a status. One that it does not know, such as a network's
// own reason or a newer release's, is shown as it is.
func (t locale) word(group string, code any) string {
	return cmp.Or(t.known(group, code), fmt.Sprint(code))
}

func (t locale) known(group string, code any) string {
	if key := fmt.Sprintf("%s.%v", group, code); texts[key] != nil {
		return t.say(key)
	}
	return ""
}
