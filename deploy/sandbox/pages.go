package sandbox

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/internal/demo"
	"github.com/wonjang/wonjang/deploy/internal/reference"
)

const (
	writePrefix = "/sandbox/forward/write"
	readPrefix  = "/sandbox/forward/read"
)

// registerPages adds the demo and the API reference, and their way to the services.
func (b *Bank) registerPages(app *fiber.App) {
	// Being under /sandbox, these come after refuseOtherSites.
	app.All(writePrefix+"/*", forwardTo(b.Addresses.Write, writePrefix))
	app.All(readPrefix+"/*", forwardTo(b.Addresses.Read, readPrefix))

	app.Get("/", func(c *fiber.Ctx) error { return c.Redirect("/demo/") })
	app.Use("/demo", withPolicy(demo.Policy), demo.Files())
	app.Use("/reference", withPolicy(reference.Policy))
	reference.Register(app.Group("/reference"), []reference.API{
		{Name: "write", Document: openapi.Write, Server: writePrefix},
		{Name: "read", Document: openapi.Read, Server: readPrefix},
		{Name: "sandbox", Document: openapi.Sandbox, Server: "/"},
		{Name: "ops", Document: openapi.Ops, Server: "http://" + b.Addresses.Ops},
		{Name: "ledger", Document: openapi.Ledger, Server: "http://" + b.Addresses.Ops},
		{Name: "network", Document: openapi.Network, Server: "http://" + b.Addresses.Network},
	})
}

func withPolicy(policy string) fiber.Handler {
	return func(c *fiber.Ctx) error {
		c.Set(fiber.HeaderContentSecurityPolicy, policy)
		c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
		return c.Next()
	}
}
