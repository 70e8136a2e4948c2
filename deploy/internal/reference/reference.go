// Package reference shows the OpenAPI documents in Swagger UI, all from embedded files.
package reference

import (
	"embed"
	"net/http"
	"path"
	"regexp"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/filesystem"
	swaggerui "github.com/swaggest/swgui/v5/static"
)

// Policy is the page's Content-Security-Policy. Swagger UI keeps its icons in data: URLs.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

//go:embed page
var page embed.FS

// API is one of the documents that page/index.html lists.
type API struct {
	Name     string
	Document []byte
	Server   string // where this sandbox has it, in place of the document's default address
	Examples bool   // whether examples.yaml covers it
}

var firstServer = regexp.MustCompile(`(?m)^servers:\n  - url: .*$`)

// Shown returns the document as the page shows it, with a test customer's values in its examples.
func (api API) Shown(values map[string]string) ([]byte, error) {
	document := firstServer.ReplaceAllLiteral(api.Document, []byte("servers:\n  - url: "+api.Server))
	if !api.Examples {
		return document, nil
	}
	return withExamples(document, values)
}

// Register adds the page, which expects to be at /reference.
func Register(routes fiber.Router, apis []API) {
	for _, api := range apis {
		routes.Get("/"+api.Name+".yaml", func(c *fiber.Ctx) error {
			document, err := api.Shown(nil)
			if err != nil {
				return err
			}
			c.Set(fiber.HeaderContentType, "application/yaml")
			return c.Send(document)
		})
	}
	for _, name := range []string{"swagger-ui-bundle.js", "swagger-ui.css"} {
		routes.Get("/"+name, func(c *fiber.Ctx) error {
			compressed, err := swaggerui.FS.ReadFile(name + ".gz")
			if err != nil {
				return err
			}
			c.Set(fiber.HeaderContentEncoding, "gzip") // which every browser takes
			return c.Type(path.Ext(name), "utf-8").Send(compressed)
		})
	}
	routes.Use(filesystem.New(filesystem.Config{Root: http.FS(page), PathPrefix: "page", ContentTypeCharset: "utf-8"}))
}
