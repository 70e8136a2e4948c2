// Package projection keeps records in Redis, and knows how fresh each one is.
//
// A partition is one Redis hash: its records, the position of the last message
// applied, its watermark, and its generation. They are read and written
// atomically, and a flush, a restore or an eviction takes them all or none. So
// Redis can be behind, and can never pair an old balance with a fresh watermark.
package projection

import (
	"strconv"

	"github.com/redis/go-redis/v9"
)

// Store is the projection.
type Store struct{ redis redis.UniversalClient }

// New returns the projection in a Redis that package redisconn has opened.
func New(client redis.UniversalClient) *Store { return &Store{client} }

func hashOf(partition int) string { return "wonjang:{" + strconv.Itoa(partition) + "}" }
