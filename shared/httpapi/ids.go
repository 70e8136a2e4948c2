package httpapi

import (
	"fmt"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/id"
)

// PathID reads the id in a path parameter. Text that is no id gives the zero
// id, which names nothing, so the caller gets the usual 404.
func PathID[T id.Any](c *fiber.Ctx, name string) T {
	parsed, _ := id.Parse[T](c.Params(name))
	return parsed
}

// MemberID reads an id in a body. Ids are opaque to callers, so only a wrong
// prefix is an error. Other text that is no id gives the zero id.
func MemberID[T id.Any](text string) (T, error) {
	parsed, _ := id.Parse[T](text)
	if !strings.HasPrefix(text, parsed.Prefix()) {
		return parsed, fmt.Errorf("is required, and must be an id that starts with %s", parsed.Prefix())
	}
	return parsed, nil
}
