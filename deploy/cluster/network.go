package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
)

// Each site has a subnet, whose first address is the router's. Another is of a machine that does
// not exist, and a cut sends packets there. So they vanish without a word, as on a broken line.
const routerAt, nowhereAt = 1, 254

func (s *Site) inSubnet(host int) string { return fmt.Sprintf("10.19.%d.%d", s.Number, host) }

func (s *Site) namespace() string { return "/run/netns/" + s.Name }

func ip(ctx context.Context, lines ...string) error {
	for _, line := range lines {
		if err := run(ctx, append([]string{"ip"}, strings.Fields(line)...)...); err != nil {
			return err
		}
	}
	return nil
}

func becomeRouter(ctx context.Context) error {
	// The first namespace also mounts the folder of them all, which is not safe to do from several processes at once.
	return errors.Join(ip(ctx, "link set lo up", "netns add first", "netns delete first"), os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0o600))
}

func (c *Cluster) connect(ctx context.Context, s *Site) error {
	inside := "-n " + s.Name + " "
	return ip(ctx,
		"netns add "+s.Name,
		"link add "+s.Name+" type veth peer name uplink netns "+s.Name,
		"address add "+s.inSubnet(routerAt)+"/24 dev "+s.Name,
		"link set "+s.Name+" up",
		inside+"address add "+s.Host+"/24 dev uplink",
		inside+"link set uplink up",
		inside+"link set lo up",
		inside+"route add default via "+s.inSubnet(routerAt),
		inside+"neighbour add "+s.inSubnet(nowhereAt)+" lladdr 02:00:00:00:00:01 dev uplink nud permanent")
}

// cutRoutes marks the routes of cuts, so that they can be removed together.
const cutRoutes = "protocol 99"

func (s *Site) dropPacketsTo(ctx context.Context, host string) error {
	return ip(ctx, fmt.Sprintf("-n %s route replace %s via %s %s", s.Name, host, s.inSubnet(nowhereAt), cutRoutes))
}

// CutOneWay loses every packet that the site sends to some others. Theirs still arrive.
func (s *Site) CutOneWay(ctx context.Context, others ...*Site) error {
	return each(others, func(other *Site) error { return s.dropPacketsTo(ctx, other.Host) })
}

// Cut loses every packet between the site and some others. Customers can still reach it.
func (s *Site) Cut(ctx context.Context, others ...*Site) error {
	return each(others, func(other *Site) error { return errors.Join(s.CutOneWay(ctx, other), other.CutOneWay(ctx, s)) })
}

// Isolate cuts the site off from both of the others.
func (s *Site) Isolate(ctx context.Context) error {
	return each(s.cluster.Sites(), func(other *Site) error {
		if other == s {
			return nil
		}
		return s.Cut(ctx, other)
	})
}

// Reconnect mends every cut.
func (c *Cluster) Reconnect(ctx context.Context) error {
	return each(c.Sites(), func(s *Site) error { return ip(ctx, "-n "+s.Name+" route flush "+cutRoutes) })
}

// Reach lets the site's programs reach a listener on the caller's loopback, at the same address, until ctx ends.
// It stands for the site's own line to the world outside, which no cut between sites affects.
func (s *Site) Reach(ctx context.Context, address string) error {
	listener, err := listenIn(ctx, s.namespace(), address)
	if err == nil {
		go Forward(ctx, listener, address)
	}
	return err
}

// Forward passes each of a listener's connections to an address, until ctx ends.
func Forward(ctx context.Context, listener net.Listener, address string) {
	forward(ctx, listener, func() (string, context.Context) { return address, ctx })
}
