package sandbox

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/internal/demo"
	"github.com/wonjang/wonjang/deploy/internal/reference"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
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
	apis := []reference.API{
		{Name: "write", Document: openapi.Write, Server: writePrefix, Examples: true},
		{Name: "read", Document: openapi.Read, Server: readPrefix, Examples: true},
		{Name: "sandbox", Document: openapi.Sandbox, Server: "/"},
		{Name: "ops", Document: openapi.Ops, Server: "http://" + b.Addresses.Ops},
		{Name: "ledger", Document: openapi.Ledger, Server: "http://" + b.Addresses.Ops},
		{Name: "network", Document: openapi.Network, Server: "http://" + b.Addresses.Network},
	}
	app.Post("/reference/customer", refuseOtherSites, func(c *fiber.Ctx) error { return b.postSampleCustomer(c, apis) })
	reference.Register(app.Group("/reference"), apis)
}

// postSampleCustomer makes a test customer for the reference, with documents whose examples are theirs.
func (b *Bank) postSampleCustomer(c *fiber.Ctx, apis []reference.API) error {
	values, err := b.addSamples(c.UserContext())
	if err != nil {
		return problem.New(problem.Unavailable, "unavailable", "The bank did not do its part: "+err.Error())
	}
	documents := map[string]string{}
	for _, api := range apis {
		if api.Examples {
			document, err := api.Shown(values)
			if err != nil {
				return err
			}
			documents[api.Name] = string(document)
		}
	}
	return httpapi.Send(c, fiber.StatusCreated, map[string]any{"token": values["token"], "account_id": values["account_id"], "documents": documents})
}

func withPolicy(policy string) fiber.Handler {
	return func(c *fiber.Ctx) error {
		c.Set(fiber.HeaderContentSecurityPolicy, policy)
		c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
		return c.Next()
	}
}
