package sandbox

import (
	"bytes"
	"sync"

	"github.com/gofiber/fiber/v2"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
)

const keysKept = 1000

var errKeyReused = problem.New(problem.Conflict, "idempotency_key_reused", "This Idempotency-Key was used for a different request.")

// creation is what one key has made.
type creation struct {
	sync.Mutex
	hash, reply []byte
}

// oncePerKey is middleware that answers a repeat with the first reply. That holds
// private keys, so it is kept in memory alone.
func oncePerKey() fiber.Handler {
	creations, _ := lru.New[string, *creation](keysKept) // whose size is positive
	return func(c *fiber.Ctx) error {
		keyed, err := httpapi.OptionalKey(c)
		if err != nil {
			return err
		}
		if keyed.Key == "" {
			return c.Next()
		}
		made := &creation{}
		if first, found, _ := creations.PeekOrAdd(keyed.Key, made); found {
			made = first
		}
		made.Lock()
		defer made.Unlock()
		switch {
		case made.reply == nil:
			if err = c.Next(); err == nil {
				made.hash, made.reply = keyed.Hash, bytes.Clone(c.Response().Body())
			}
			return err
		case !bytes.Equal(made.hash, keyed.Hash):
			return errKeyReused
		}
		httpapi.MarkReplayed(c)
		return c.Status(fiber.StatusCreated).Type("json").Send(made.reply)
	}
}
