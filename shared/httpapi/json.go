package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofiber/fiber/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
)

// Send answers with a JSON body.
func Send(c *fiber.Ctx, status int, body any) error {
	return send(c, status, fiber.MIMEApplicationJSON, body)
}

// SendEncoded answers with a copy of JSON that the caller has written.
func SendEncoded(c *fiber.Ctx, status int, body []byte) error {
	c.Response().Header.SetContentType(fiber.MIMEApplicationJSON)
	c.Status(status).Response().SetBody(body)
	return nil
}

func send(c *fiber.Ctx, status int, contentType string, body any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return fmt.Errorf("encode reply: %w", err)
	}
	c.Response().Header.SetContentType(contentType)
	return c.Status(status).Send(encoded)
}

// Decode reads the body into a struct. Unlike encoding/json, it refuses
// duplicate, unknown and wrongly cased members and bad UTF-8, so that no two
// programs can read one request differently. Its problems name the member.
// It gives every string in Unicode's composed form.
func Decode(c *fiber.Ctx, into any) error {
	if encoding := c.Get(fiber.HeaderContentEncoding); encoding != "" && encoding != "identity" {
		return fiber.ErrUnsupportedMediaType // c.Body would inflate it without limit
	}
	// RFC 8259 lets a reader skip the byte order mark that some editors save.
	body := bytes.TrimPrefix(c.Request().Body(), []byte("\uFEFF"))
	options := strictly
	if bytes.Contains(body, []byte(`\u`)) || !norm.NFC.IsNormal(body) {
		options = normalising
	}
	if err := json.Unmarshal(body, into, options); err != nil {
		return explain(err)
	}
	return refuseNulls(body)
}

// Verbatim is a string that Decode leaves as it was sent, for what a signature covers.
type Verbatim string

var (
	strictly    = json.RejectUnknownMembers(true)
	normalising = json.JoinOptions(strictly, json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, into *string) error {
		var sent Verbatim
		err := json.UnmarshalDecode(decoder, &sent)
		*into = typed.Normal(string(sent))
		return err
	})))
)

// refuseNulls refuses null, which would silently stand for a member's default,
// and \u0000, which is valid JSON that PostgreSQL cannot store.
func refuseNulls(body []byte) error {
	if !bytes.Contains(body, []byte("null")) && !bytes.Contains(body, []byte(`\u0000`)) {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(body))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		switch {
		case token.Kind() == 'n':
			return problem.Field(fieldAt(decoder.StackPointer()), "must not be null: give a value, or leave it out")
		case token.Kind() == '"' && strings.ContainsRune(token.String(), 0):
			return problem.Field(fieldAt(decoder.StackPointer()), "must not contain a NUL character")
		}
	}
	return nil
}

func explain(err error) *problem.Error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return problem.Field(fieldAt(syntax.JSONPointer), "appears twice")
		}
		return problem.Field(fieldAt(syntax.JSONPointer), fmt.Sprintf("is not valid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err))
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return problem.Field("body", "is not valid JSON")
	case errors.Is(err, json.ErrUnknownName):
		return problem.Field(fieldAt(meaning.JSONPointer), "is not a known member")
	default:
		return problem.Field(fieldAt(meaning.JSONPointer), "must be "+describe(meaning.GoType))
	}
}

func fieldAt(pointer jsontext.Pointer) string {
	return fieldName(strings.Join(slices.Collect(pointer.Tokens()), "."), "body")
}

// fieldName makes a name safe to show in a problem, since an unknown member's name is the caller's own text.
func fieldName(name, ifEmpty string) string {
	const longest = 100
	letters := []rune(cmp.Or(name, ifEmpty)) // the conversion also replaces bad UTF-8
	if len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return string(letters)
}

func describe(want reflect.Type) string {
	switch kind := want.Kind(); {
	case want == reflect.TypeFor[time.Time]():
		return "an RFC 3339 time, such as 2026-08-16T09:00:00+09:00"
	case kind == reflect.Int || kind == reflect.Int64:
		return "an integer up to 9007199254740991, with no fraction, exponent or quotes"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}
