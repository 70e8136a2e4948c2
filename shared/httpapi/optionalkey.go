package httpapi

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/problem"
)

// Keyed identifies a request whose idempotency key is optional.
type Keyed struct {
	Key  string // empty if it has none
	Hash []byte // of what it asks for, however its JSON is spaced or ordered
}

// OptionalKey reads a request's key, if it has one. Call it once the body has been decoded.
func OptionalKey(c *fiber.Ctx) (Keyed, error) {
	if len(c.Request().Header.PeekAll(keyHeader)) == 0 {
		return Keyed{}, nil
	}
	key, err := IdempotencyKey(c)
	if err != nil {
		return Keyed{}, err
	}
	body := jsontext.Value(bytes.Clone(bytes.TrimPrefix(c.Request().Body(), []byte("\uFEFF"))))
	if len(body) == 0 {
		body = jsontext.Value("{}")
	}
	if err := body.Canonicalize(); err != nil {
		return Keyed{}, problem.Field("body", "is not valid JSON")
	}
	// Hashes are stored for ever, so this text never changes.
	hash := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s", c.Path(), body))
	return Keyed{key, hash[:]}, nil
}
