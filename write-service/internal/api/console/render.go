package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

//go:embed templates static texts
var files embed.FS

// templates has each page, inside the layout, once for each language. Each is parsed when it is first shown,
// since all of them together would be a third of what the service keeps in memory.
var templates = [...]map[string]func() *template.Template{parse(korean), parse(english)}

func parse(t locale) map[string]func() *template.Template {
	layout := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"say": t.say, "word": t.word, "known": t.known, "money": t.money, "age": t.age, "pill": t.pill, "reference": t.reference,
		"party": t.partyCell, "maskable": t.maskable, "timeZone": func() string { return calendar.Zone().String() },
		"decimal": decimal, "grouped": func(n any) string { return numbers.Sprint(n) }, "moment": moment, "instant": instant, "short": short, "tone": toneOf,
		"given": given, "number": func(n int) int { return n }, "static": staticPath, "amend": amend, "lang": t.code, "otherLang": t.other().code,
	}).ParseFS(files, "templates/*.html"))
	pages := map[string]func() *template.Template{}
	names, _ := fs.Glob(files, "templates/pages/*.html")
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = sync.OnceValue(func() *template.Template {
			return template.Must(template.Must(layout.Clone()).ParseFS(files, name))
		})
	}
	return pages
}

// given returns an id or a time, or nil if it is zero. To a template's "if" and "with", both are always true.
func given(value interface{ IsZero() bool }) any {
	if value.IsZero() {
		return nil
	}
	return value
}

// frame is what the layout shows around a page.
type frame struct {
	Section string // which gives the title, and the place in the menu
	Menu    any
	Who     opsmodel.Operator
	CSRF    string
	Here    string
	Query   string
	Receipt *receipt
	Refusal *refusal
	Mode    mode.Mode // if the bank is not fully open
	Page    any
}

func (v *visit) render(name, section string, page any) error {
	if err := v.unnamed; err != nil && name != "problem" {
		return err
	}
	around := frame{Section: section, Menu: menu, CSRF: v.csrf, Here: v.back(), Query: v.c.Query("q"), Refusal: v.refusal, Page: page}
	if v.session != nil {
		around.Who, around.Mode = v.session.Operator(), v.restrictedMode()
		around.Receipt, _ = v.receiptOf(v.c.Query("done")) // without its receipt, the page still shows what was done
	}
	var html bytes.Buffer
	if err := templates[v.locale][name]().Execute(&html, around); err != nil {
		return err
	}
	v.c.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	return v.c.Send(html.Bytes())
}

// reloadSoon has the browser reload a page that waits for a worker.
func (v *visit) reloadSoon() { v.c.Set("Refresh", "2") }

// staticPath changes with the file, so that browsers may keep it.
func staticPath(name string) (string, error) {
	content, err := files.ReadFile("static/" + name)
	return fmt.Sprintf("%s/static/%s?v=%.4x", home, name, sha256.Sum256(content)), err
}

func serveStatic(c *fiber.Ctx) error {
	content, err := files.ReadFile("static/" + c.Params("name"))
	if err != nil {
		return fiber.ErrNotFound
	}
	c.Set(fiber.HeaderCacheControl, "max-age=86400")
	return c.Type(path.Ext(c.Params("name")), "utf-8").Send(content)
}
