package redisconn_test

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/redisconn"
)

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	for access, complaint := range map[redisconn.Access]string{
		{RedisURL: "redis://user:hunter2@127.0.0.1:port"}:                                   "write it as redis://host:port",
		{RedisURL: "redis://user:hunter2@127.0.0.1:port", RedisCluster: true}:               "?addr=",
		{RedisURL: "redis://user:hunter2@127.0.0.1:1?master_name="}:                         "?master_name=name",
		{RedisURL: "redis://127.0.0.1:1?master_name=bank&pasword=hunter2"}:                  "?master_name=name",
		{RedisURL: "redis://user:hunter2@127.0.0.1:1?master_name=bank", RedisCluster: true}: "leave out --redis-cluster",
	} {
		_, err := access.Open(slog.New(slog.DiscardHandler))
		require.ErrorContains(t, err, complaint)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
