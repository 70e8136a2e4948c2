package httpapi

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/problem"
)

const (
	keyHeader = "Idempotency-Key"
	maxKey    = 255
)

var replays = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_http_replays_total", Help: "Requests whose idempotency key had been used for them before.",
})

// A quoted key is a structured-field string (RFC 8941), which escapes only " and \.
var (
	quotedKey = regexp.MustCompile(`^"(?:[^"\\]|\\["\\])*"$`)
	unescape  = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// IdempotencyKey reads the request's key. Its bare and quoted forms are one key.
func IdempotencyKey(c *fiber.Ctx) (string, error) {
	if len(c.Request().Header.PeekAll(keyHeader)) > 1 {
		return "", problem.Field(keyHeader, "appears twice")
	}
	key, err := ParseIdempotencyKey(c.Get(keyHeader))
	if err != nil {
		return "", problem.Field(keyHeader, err.Error())
	}
	return key, nil
}

// ParseIdempotencyKey reads a key, bare or quoted.
func ParseIdempotencyKey(text string) (string, error) {
	key := text
	if strings.HasPrefix(text, `"`) {
		if !quotedKey.MatchString(text) {
			return "", errors.New("starts with a quote, and is not a quoted string")
		}
		key = unescape.Replace(text[1 : len(text)-1])
	}
	if key == "" || utf8.RuneCountInString(key) > maxKey {
		return "", fmt.Errorf("is required, and must be 1 to %d characters", maxKey)
	}
	if !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) {
		return "", errors.New("must be UTF-8 with no control characters")
	}
	return key, nil
}

// MarkReplayed tells the caller that its key had been used for this request before.
func MarkReplayed(c *fiber.Ctx) {
	replays.Inc()
	c.Set("Idempotent-Replayed", "true")
}
