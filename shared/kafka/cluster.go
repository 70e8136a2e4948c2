// Package kafka is a Watermill Publisher and Subscriber on segmentio/kafka-go.
// Watermill's own test suite runs against them in loadtest/pubsub, on the
// embedded broker and on Apache Kafka.
package kafka

import (
	"context"
	"crypto/tls"
	"net"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"

	"github.com/wonjang/wonjang/shared/trust"
)

const (
	dialTimeout    = 3 * time.Second
	requestTimeout = 5 * time.Second
	retryPause     = 250 * time.Millisecond

	// kafka-go tries all the bootstrap addresses within one dialTimeout, so a silent broker must not take it all.
	oneBrokerTimeout = dialTimeout / 2
)

// Cluster says how to reach Kafka.
type Cluster struct {
	Brokers []string
	TLS     *tls.Config    // nil for none
	SASL    sasl.Mechanism // nil for none
}

// dial stands in for kafka-go's own TLS, whose authorities cannot change.
func (c Cluster) dial() func(ctx context.Context, network, address string) (net.Conn, error) {
	if c.TLS == nil {
		return (&net.Dialer{Timeout: oneBrokerTimeout}).DialContext
	}
	return trust.Dialer(c.TLS, oneBrokerTimeout)
}

func (c Cluster) client() (*kafkago.Client, *kafkago.Transport) {
	// kafka-go learns of new topics and leaders only by polling, and the same
	// setting limits how long one poll may take.
	transport := &kafkago.Transport{DialTimeout: dialTimeout, MetadataTTL: 2 * time.Second, Dial: c.dial(), SASL: c.SASL}
	return &kafkago.Client{Addr: kafkago.TCP(c.Brokers...), Transport: transport}, transport
}
