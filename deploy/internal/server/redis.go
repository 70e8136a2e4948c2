package server

import (
	"context"
	"net"
	"os"
	"os/exec"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

// NewRedis describes a Redis server, with any flags over its own. It does not start it.
func NewRedis(ctx context.Context, tools toolbox.Toolbox, dir, logPath string, flags ...string) (*part.Part, error) {
	program, err := tools.Redis(ctx)
	if err != nil {
		return nil, err
	}
	address, err := part.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address)
	return &part.Part{
		Name: "redis", Address: address, LogPath: logPath,
		Command: func() *exec.Cmd {
			cmd := exec.CommandContext(context.WithoutCancel(ctx), program, "--bind", host, "--port", port, "--dir", dir,
				"--maxmemory-policy", "noeviction", "--save", "3600 1")
			cmd.Args = append(cmd.Args, flags...)
			cmd.Env = append(os.Environ(), "LC_ALL=C") // it will not start under a locale that is not installed
			return cmd
		},
		Ready: func(ctx context.Context) error {
			if err := answers(ctx, address); err != nil {
				return err // go-redis would log the failure to dial
			}
			client := redis.NewClient(&redis.Options{Addr: address, MaxRetries: -1})
			defer client.Close()
			return client.Ping(ctx).Err()
		},
	}, os.MkdirAll(dir, 0o700)
}

func answers(ctx context.Context, address string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}
