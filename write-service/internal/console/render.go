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

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/write-service/internal/operator"
)

//go:embed templates static texts
var files embed.FS

// templates has each page, inside the layout, once for each language.
var templates = [...]map[string]*template.Template{parse(korean), parse(english)}

func parse(t tongue) map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"say": t.say, "word": t.word, "known": t.known, "money": t.money, "age": t.age, "pill": t.pill,
		"decimal": decimal, "grouped": func(n any) string { return numbers.Sprint(n) }, "moment": moment, "instant": instant, "short": short, "tone": toneOf,
		"static": staticPath, "amend": amend, "lang": t.code, "otherLang": t.other().code,
	}).ParseFS(files, "templates/layout.html", "templates/parts.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/pages/*.html")
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(layout.Clone()).ParseFS(files, name))
	}
	return pages
}

// frame is what the layout shows around a page.
type frame struct {
	Section string // which gives the title, and the place in the menu
	Menu    any
	Who     operator.Operator
	CSRF    string
	Here    string
	Query   string
	Receipt *receipt
	Page    any
}

func (v *visit) render(name, section string, page any) error {
	// Without its receipt the page still shows what was done.
	told, _ := v.receiptOf(v.c.Query("done"))
	around := frame{Section: section, Menu: menu, Who: v.session.Operator, CSRF: v.csrf, Here: v.back(), Query: v.c.Query("q"), Receipt: told, Page: page}
	var html bytes.Buffer
	if err := templates[v.tongue][name].Execute(&html, around); err != nil {
		return err
	}
	v.c.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	return v.c.Send(html.Bytes())
}

// comeAgain has the browser reload a page that waits for a worker.
func (v *visit) comeAgain() { v.c.Set("Refresh", "2") }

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
