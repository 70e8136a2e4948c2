package main

import (
	"context"
	"fmt"
	"net"
	"os"

	"github.com/twmb/franz-go/pkg/kfake"
)

type brokerCommand struct {
	Address string `required:""`
	Data    string `required:"" type:"path"`
}

func (c brokerCommand) Run(ctx context.Context) error {
	cluster, err := kfake.NewCluster(
		kfake.NumBrokers(1),
		kfake.DataDir(c.Data),
		kfake.WithLogger(kfake.BasicLogger(os.Stderr, kfake.LogLevelWarn)),
		kfake.ListenFn(func(network, _ string) (net.Listener, error) {
			return new(net.ListenConfig).Listen(ctx, network, c.Address)
		}),
	)
	if err != nil {
		return fmt.Errorf("start kfake: %w", err)
	}
	<-ctx.Done()
	cluster.Close()
	return nil
}
