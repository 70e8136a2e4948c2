//go:build !linux

package cluster

import (
	"context"
	"errors"
	"net"
)

var errNotLinux = errors.New("a cluster needs Linux, for its network namespaces")

func entered() bool { return false }

// Enter fails, since there are no namespaces to enter.
func Enter(context.Context, Config, func() error) error { return errNotLinux }

// ListenOnMachine fails, as Enter does.
func ListenOnMachine(context.Context, string) (net.Listener, error) { return nil, errNotLinux }

func listenIn(context.Context, string, string) (net.Listener, error) { return nil, errNotLinux }

func dropUnsynced(string) error { return errNotLinux }
