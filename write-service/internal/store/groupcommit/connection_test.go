package groupcommit_test

import (
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

// cutter is a proxy to PostgreSQL. Once, when told to, it cuts a connection
// just as the server reports that a statement is done.
type cutter struct{ after atomic.Pointer[string] }

// throughCutter starts an instance whose connections can be cut.
func throughCutter(t *testing.T, b bank) (bank, *cutter) {
	t.Helper()
	address, err := url.Parse(b.database.WriterURL)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })

	c, upstream := &cutter{}, address.Host
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer client.Close()
				if server, err := new(net.Dialer).DialContext(t.Context(), "tcp", upstream); err == nil {
					defer server.Close()
					c.forward(client, server)
				}
			}()
		}
	}()
	address.Host = listener.Addr().String()
	return b.instance(t, address.String(), groupcommit.Connections), c
}

func (c *cutter) forward(client, server net.Conn) {
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	for {
		head := make([]byte, 5) // a message's type, and a length that counts itself
		if _, err := io.ReadFull(server, head); err != nil {
			return
		}
		body := make([]byte, binary.BigEndian.Uint32(head[1:])-4)
		if _, err := io.ReadFull(server, body); err != nil {
			return
		}
		if tag := c.after.Load(); tag != nil && head[0] == 'C' && string(body) == *tag+"\x00" && c.after.CompareAndSwap(tag, nil) {
			return
		}
		if _, err := client.Write(append(head, body...)); err != nil {
			return
		}
	}
}

func TestACutAfterCommitIsUnknownAndTheRetryHasOneEffect(t *testing.T) {
	t.Parallel()
	b, cut := throughCutter(t, setup(t))
	ann, ben := b.funded(100), b.funded(0)

	cut.after.Store(new("COMMIT"))
	require.ErrorIs(t, b.do(send(ann, ben, 10, "key")), problem.ErrOutcomeUnknown)
	assert.Equal(t, []money.Amount{90, 10}, b.balances(ann, ben), "it did commit")

	retry := send(ann, ben, 10, "key")
	require.NoError(t, b.do(retry))
	assert.True(t, retry.Replayed)
	assert.Equal(t, []money.Amount{90, 10}, b.balances(ann, ben))
}

func TestACutBeforeAnyWriteIsRetriedUnseen(t *testing.T) {
	t.Parallel()
	b, cut := throughCutter(t, setup(t))
	ann, ben := b.funded(100), b.funded(0)

	cut.after.Store(new("BEGIN"))
	command := send(ann, ben, 10, "key")
	require.NoError(t, b.do(command))
	require.Nil(t, cut.after.Load(), "nothing was cut")
	assert.False(t, command.Replayed)
	assert.Equal(t, []money.Amount{90, 10}, b.balances(ann, ben))
}
