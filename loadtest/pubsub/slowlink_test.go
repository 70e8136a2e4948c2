package pubsub

import (
	"crypto/rand"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/wonjang/wonjang/shared/kafka"
)

// slowListener makes a broker send 128 KiB a second on each connection.
type slowListener struct{ net.Listener }

func (l slowListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return slowConn{conn}, err
}

type slowConn struct{ net.Conn }

func (c slowConn) Write(p []byte) (int, error) {
	time.Sleep(time.Duration(len(p)) * time.Second / (128 << 10))
	return c.Conn.Write(p)
}

// The whole backlog takes eight seconds to send, which is longer than one request may take.
func TestABacklogStartsToArriveOverASlowLink(t *testing.T) {
	t.Parallel()
	broker, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.ListenFn(func(network, address string) (net.Listener, error) {
		listener, err := new(net.ListenConfig).Listen(t.Context(), network, address) // on loopback
		return slowListener{listener}, err
	}))
	require.NoError(t, err)
	t.Cleanup(broker.Close)
	cluster := kafka.Cluster{Brokers: broker.ListenAddrs()}
	topic := topic{t: t, name: "ledger", cluster: cluster, publisher: kafka.NewPublisher(cluster)}
	defer topic.publisher.Close()
	topic.ensure(1)
	for i := range 64 {
		payload := make([]byte, 16<<10)
		_, _ = rand.Read(payload)
		require.NoError(t, topic.publisher.Publish(topic.name, message.NewMessage(strconv.Itoa(i), payload)))
	}

	messages, _ := topic.subscribe(nil)
	assert.EqualValues(t, 4, await(t, messages, "4").At.Offset)
}
