package httpapi

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/problem"
)

var (
	errRepeated = errors.New("appears twice")
	errEmpty    = errors.New("must not be empty: give a value, or leave it out")
	errNotText  = errors.New("must be UTF-8 with no NUL character")
)

// CheckArgs refuses a parameter of a query, or a field of a form, that is unknown, repeated
// or empty. An unset variable in "?idempotency_key=$key" must not list every transfer.
func CheckArgs(args *fasthttp.Args, known []string, mayBeEmpty ...string) error {
	var checks problem.Checks
	seen := make([]bool, len(known))
	args.VisitAll(func(key, value []byte) {
		at := slices.Index(known, string(key))
		switch {
		case checks.Err() != nil:
		case at < 0:
			checks.Field(quotable(string(key), "query"), unknownAmong(known))
		case seen[at]:
			checks.Field(known[at], errRepeated)
		default:
			seen[at] = true
			if len(value) > 0 || !slices.Contains(mayBeEmpty, known[at]) {
				checks.Field(known[at], checkValue(value))
			}
		}
	})
	return checks.Err()
}

func unknownAmong(known []string) error {
	if len(known) == 0 {
		return errors.New("is not a known parameter: this request takes none")
	}
	return fmt.Errorf("is not a known parameter: this request takes %s", strings.Join(known, ", "))
}

func checkValue(value []byte) error {
	switch {
	case len(value) == 0:
		return errEmpty
	case !utf8.Valid(value) || bytes.IndexByte(value, 0) >= 0:
		return errNotText
	}
	return nil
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
