// Package route turns a use case of package staff into an HTTP handler. The operator API and the
// ledger API are both made of these, so they sign callers in, read requests and send replies alike.
package route

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// Handler answers an authenticated operator or back end.
type Handler func(*fiber.Ctx, staff.Caller) error

// Command returns the handler that fills a request with each reader in turn, gives it to a command, and sends the result.
func Command[Body, Result any](useCase staff.Command[Body, Result], send func(*fiber.Ctx, Result) error, readers ...func(*fiber.Ctx, *staff.Request[Body]) error) Handler {
	return func(c *fiber.Ctx, caller staff.Caller) error {
		// A command is about the last thing that its path names.
		request := staff.Request[Body]{ID: cmp.Or(c.Params("device"), c.Params("id"), c.Params("day"), c.Params("name"))}
		for _, read := range readers {
			if request.Unreadable = read(c, &request); request.Unreadable != nil {
				break
			}
		}
		result, err := useCase.Do(c.UserContext(), caller, request)
		if err != nil {
			return err
		}
		return send(c, result)
	}
}

// Query returns the handler that reads a query's input, and sends its result.
func Query[Input, Result any](useCase staff.Query[Input, Result], send func(*fiber.Ctx, Result) error, read func(*fiber.Ctx) (Input, error)) Handler {
	return func(c *fiber.Ctx, caller staff.Caller) error {
		input, err := read(c)
		if err != nil {
			return useCase.Refuse(caller, err)
		}
		result, err := useCase.Do(c.UserContext(), caller, input)
		if err != nil {
			return err
		}
		return send(c, result)
	}
}

// List is Query for a list that comes in pages.
func List[Filter, Position, Item any](useCase staff.List[Filter, Position, Item], readFilter func(*fiber.Ctx) (Filter, error)) Handler {
	return Query(useCase, sendPage, func(c *fiber.Ctx) (wanted staff.Selection[Filter, Position], err error) {
		if wanted.Filter, err = readFilter(c); err != nil {
			return wanted, err
		}
		return WithPage(c, wanted)
	})
}

// Authenticated returns the handler that finds out whose token a request has, and then answers them.
func Authenticated(office staff.Office, handle Handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		caller, err := office.Authenticate(c.UserContext(), httpapi.BearerToken(c), httpapi.CorrelationID(c))
		if err != nil {
			return err
		}
		return handle(c, caller)
	}
}
