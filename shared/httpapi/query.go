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
	var seen []string
	args.VisitAll(func(key, value []byte) {
		name := string(key)
		switch {
		case checks.Err() != nil:
		case !isKnown(known, name):
			checks.Field(fieldName(name, "query"), unknownAmong(known))
		case slices.Contains(seen, name):
			checks.Field(fieldName(name, "query"), errRepeated)
		default:
			seen = append(seen, name)
			if len(value) > 0 || !slices.Contains(mayBeEmpty, name) {
				checks.Field(fieldName(name, "query"), checkValue(value))
			}
		}
	})
	return checks.Err()
}

// anyKey ends the name of a parameter that stands for many, such as metadata[order] and metadata[shop].
const anyKey = "[key]"

func isKnown(known []string, name string) bool {
	if of, _, isKeyed := splitKeyed(name); isKeyed {
		name = of + anyKey
	}
	return slices.Contains(known, name)
}

func splitKeyed(name string) (of, key string, isKeyed bool) {
	of, key, _ = strings.Cut(name, "[")
	key, closed := strings.CutSuffix(key, "]")
	return of, key, closed && checkValue([]byte(key)) == nil
}

// QueryMap reads the parameters of the form name[key], by their keys.
func QueryMap(c *fiber.Ctx, name string) map[string]string {
	values := map[string]string{}
	c.Context().QueryArgs().VisitAll(func(parameter, value []byte) {
		if of, key, isKeyed := splitKeyed(string(parameter)); isKeyed && of == name {
			values[key] = string(value)
		}
	})
	return values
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

// QueryBool reads a parameter that is true or false.
func QueryBool(c *fiber.Ctx, name string, ifAbsent bool) (bool, error) {
	text := c.Query(name, strconv.FormatBool(ifAbsent))
	if text != "true" && text != "false" {
		return false, problem.Field(name, "must be true or false")
	}
	return text == "true", nil
}
