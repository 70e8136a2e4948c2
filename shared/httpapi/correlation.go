package httpapi

import (
	"math/rand/v2"
	"strings"

	"github.com/gofiber/fiber/v2"
)

const correlationHeader = "X-Correlation-Id"

// CorrelationID returns the id that ties a request to its reply, its log lines
// and its audit records. It is the caller's own if that is safe to log.
func CorrelationID(c *fiber.Ctx) string {
	if correlation := c.GetRespHeader(correlationHeader); correlation != "" {
		return correlation
	}
	return assignCorrelationID(c)
}

func assignCorrelationID(c *fiber.Ctx) string {
	correlation := c.Get(correlationHeader)
	if correlation == "" || len(correlation) > 64 || strings.ContainsFunc(correlation, unsafeToLog) {
		correlation = newCorrelationID()
	}
	c.Set(correlationHeader, correlation)
	return correlation
}

func unsafeToLog(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '.' && r != '_' && r != '-'
}

// newCorrelationID returns 80 random bits in base 32.
func newCorrelationID() string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	var text [16]byte
	random := [2]uint64{rand.Uint64(), rand.Uint64()} //nolint:gosec // not a secret
	for i := range text {
		text[i] = alphabet[random[i/8]>>(i%8*5)%32]
	}
	return string(text[:])
}
