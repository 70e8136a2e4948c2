package part

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"syscall"
)

// Below the range that the kernel gives to outgoing connections, so a port stays
// free while its part is stopped.
const firstPort, ports = 20000, 12000

var (
	reservationsMu sync.Mutex
	reservations   []net.PacketConn
)

// FreeAddress returns a loopback address that is this process's until it exits.
// It holds the UDP port of the same number, so that other sandboxes pass it by.
func FreeAddress(ctx context.Context) (string, error) {
	for range 200 {
		address := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(ports)) //nolint:gosec // not a secret
		reservation, err := new(net.ListenConfig).ListenPacket(ctx, "udp", address)
		if err != nil {
			continue
		}
		if CheckFree(ctx, address) != nil {
			_ = reservation.Close()
			continue
		}
		reservationsMu.Lock()
		reservations = append(reservations, reservation)
		reservationsMu.Unlock()
		return address, nil
	}
	return "", errors.New("found no free port on 127.0.0.1")
}

// CheckFree returns an error that names an address if it cannot be listened on.
func CheckFree(ctx context.Context, address string) error {
	// Asking whether anyone answers, and not listening to find out, because a child
	// that is forked meanwhile would keep the port for a moment.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return nil
	}
	if err != nil {
		return err
	}
	_ = conn.Close()
	return fmt.Errorf("%s is already in use", address)
}
