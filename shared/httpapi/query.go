package httpapi

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/problem"
)

var (
	plainName = regexp.MustCompile(`^[a-z_]{1,32}$`)

	errRepeated = errors.New("appears twice")
	errEmpty    = errors.New("must not be empty: give a value, or leave it out")
)

// refuseAmbiguousQuery is middleware that refuses a parameter which is empty or
// repeated. An unset variable in "?idempotency_key=$key" must not list every transfer.
func refuseAmbiguousQuery(c *fiber.Ctx) error {
	var checks problem.Checks
	seen := map[string]bool{}
	c.Context().QueryArgs().VisitAll(func(key, value []byte) {
		switch name := string(key); {
		case !plainName.MatchString(name): // no parameter of ours, and not fit to quote
		case seen[name]:
			checks.Field(name, errRepeated)
		case len(value) == 0 && name != "cursor" && name != "q": // the first page, and a search for anything
			checks.Field(name, errEmpty)
		default:
			seen[name] = true
		}
	})
	if err := checks.Err(); err != nil {
		return err
	}
	return c.Next()
}

// QueryInt reads an integer parameter that must lie between least and most.
func QueryInt(c *fiber.Ctx, name string, ifAbsent, least, most int64) (int64, error) {
	text := c.Query(name)
	if text == "" {
		return ifAbsent, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < least || value > most {
		return 0, problem.Field(name, fmt.Sprintf("must be an integer from %d to %d", least, most))
	}
	return value, nil
}
