package client

import (
	"context"
	"net/http"
)

// IdempotencyKey returns a request editor that sends a key, for the calls on which one is optional.
func IdempotencyKey(key string) func(context.Context, *http.Request) error {
	return func(_ context.Context, request *http.Request) error {
		request.Header.Set("Idempotency-Key", key)
		return nil
	}
}
