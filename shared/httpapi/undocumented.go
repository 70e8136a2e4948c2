package httpapi

import (
	"bytes"
	"cmp"

	"github.com/gofiber/fiber/v2"
)

// refuseUndocumented is middleware that refuses any query parameter or body that the request's
// operation lacks in an OpenAPI document, so that nothing which a caller sends is ignored.
// Other paths, such as those of pages, pass.
func refuseUndocumented(document []byte) fiber.Handler {
	operations := readOperations(document)
	return func(c *fiber.Ctx) error {
		// Most balance reads have neither a query nor a body, and are not looked up.
		query, length := c.Context().QueryArgs(), c.Request().Header.ContentLength()
		if query.Len() == 0 && (length == 0 || length == noLength) {
			return c.Next()
		}
		allowed := operations.find(c.Method(), c.Path())
		if allowed == nil {
			return c.Next()
		}
		// An empty cursor means the first page, and an empty q a search for anything.
		if err := CheckArgs(query, allowed.query, "cursor", "q"); err != nil {
			return err
		}
		if err := cmp.Or(restoreFilter(query, allowed.query), allowed.checkBody(c)); err != nil {
			return err
		}
		return c.Next()
	}
}

// noLength is fasthttp's length of a request that has no Content-Length and is not chunked.
const noLength = -2

// checkBody leaves a body that is defined to its handler, which decodes it strictly.
// Where none is, it lets through {}, which some clients send with every POST.
func (o operation) checkBody(c *fiber.Ctx) error {
	if o.body || len(bytes.TrimSpace(c.Request().Body())) == 0 {
		return nil
	}
	return Decode(c, &struct{}{})
}
