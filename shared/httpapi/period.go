package httpapi

import (
	"errors"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/problem"
)

// QueryPeriod reads the from and to parameters. Each is nil if it is absent.
func QueryPeriod(c *fiber.Ctx) (from, to *time.Time, err error) {
	var checks problem.Checks
	from, err = parseTime(c.Query("from"))
	checks.Field("from", err)
	to, err = parseTime(c.Query("to"))
	checks.Field("to", err)
	if from != nil && to != nil && to.Before(*from) {
		checks.Field("to", errors.New("must not be before from"))
	}
	return from, to, checks.Err()
}

// QueryInstant reads a parameter that names a point in the ledger's time, which is kept in whole microseconds. It is nil if it is absent.
func QueryInstant(c *fiber.Ctx, name string) (*time.Time, error) {
	at, err := parseTime(c.Query(name))
	if err != nil {
		return nil, problem.Field(name, err.Error())
	}
	if at == nil {
		return nil, nil
	}
	if at = new(at.UTC().Truncate(time.Microsecond)); at.Year() < 1 {
		return nil, problem.Field(name, "must not be before the year 1")
	}
	return at, nil
}

func parseTime(text string) (at *time.Time, err error) {
	if text != "" {
		// In a query, the + of an offset that nobody escaped arrives as a space.
		parsed, err := time.Parse(time.RFC3339, strings.ToUpper(strings.ReplaceAll(text, " ", "+")))
		if err != nil {
			return nil, errors.New("must be an RFC 3339 time with its offset, such as 2026-08-16T00:00:00+09:00")
		}
		at = &parsed
	}
	return at, nil
}
