package risk

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
)

// Networks is a list of IP addresses, and ranges of them.
type Networks []netip.Prefix

// With returns n and one more address, or range in CIDR form.
func (n Networks) With(text string) (Networks, error) {
	text = strings.TrimSpace(text)
	if address, err := netip.ParseAddr(text); err == nil {
		address = address.Unmap()
		return append(n, netip.PrefixFrom(address, address.BitLen())), nil
	}
	network, err := netip.ParsePrefix(text)
	if err != nil {
		return n, errors.New("must be an IP address, or a range such as 203.0.113.0/24")
	}
	return append(n, network), nil
}

func (n Networks) has(address netip.Addr) bool {
	return slices.ContainsFunc(n, func(network netip.Prefix) bool { return network.Contains(address) })
}

// ClientAddress returns the nearest address that is not a proxy's. The lines of
// X-Forwarded-For are read from their end, because a client can write whatever
// comes before what a proxy has added.
func ClientAddress(peer netip.Addr, forwardedFor [][]byte, proxies Networks) netip.Addr {
	address := peer.Unmap()
	for _, line := range slices.Backward(forwardedFor) {
		for _, hop := range slices.Backward(strings.Split(string(line), ",")) {
			if hop = strings.TrimSpace(hop); hop == "" { // HTTP lets a list have empty members
				continue
			}
			forwarded, err := parseHop(hop)
			if err != nil || !proxies.has(address) {
				return address
			}
			address = forwarded.Unmap().WithZone("")
		}
	}
	return address
}

// parseHop reads an address as proxies write it: with or without a port, and IPv6 with or without brackets.
func parseHop(hop string) (netip.Addr, error) {
	address, err := netip.ParseAddr(strings.Trim(hop, "[]"))
	if colon := strings.LastIndexByte(hop, ':'); err != nil && colon > 0 {
		return netip.ParseAddr(strings.Trim(hop[:colon], "[]"))
	}
	return address, err
}

// Subscriber returns what an address is counted as. One IPv6 subscriber has a whole /64.
func Subscriber(address netip.Addr) string {
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
