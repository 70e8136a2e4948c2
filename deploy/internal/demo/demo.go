// Package demo is the sandbox's front page: a banking app on the real APIs,
// beside switches that break the bank. It is plain HTML, CSS and ES modules.
//
// In page/, client.gen.js is the TypeScript client, which `make clients` builds. app/ uses it, and has no
// screens; begin with app/bank.js. phone/ draws the app, and bench/ is what stands beside it.
package demo

import (
	"embed"
	"net/http"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/filesystem"
)

// Policy is the page's Content-Security-Policy. With Trusted Types required and
// none allowed, the browser refuses to take any string as markup.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed page
var page embed.FS

// Files serves the page, which expects to be at /demo.
func Files() fiber.Handler {
	return filesystem.New(filesystem.Config{Root: http.FS(page), PathPrefix: "page", ContentTypeCharset: "utf-8"})
}
