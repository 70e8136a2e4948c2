// Package kafka is a Watermill Publisher and Subscriber on segmentio/kafka-go.
// Watermill's own test suite runs against them in loadtest/pubsub, on the
// embedded broker and on Apache Kafka.
package kafka

import (
	"crypto/tls"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
)

const (
	dialTimeout    = 3 * time.Second
	requestTimeout = 5 * time.Second
	retryPause     = 250 * time.Millisecond
)

// Cluster says how to reach Kafka.
type Cluster struct {
	Brokers []string
	TLS     *tls.Config    // nil for none
	SASL    sasl.Mechanism // likewise
}

func (c Cluster) client() (*kafkago.Client, *kafkago.Transport) {
	// kafka-go learns of new topics and leaders only by polling, and the same
	// setting limits how long one poll may take.
	transport := &kafkago.Transport{DialTimeout: dialTimeout, MetadataTTL: 2 * time.Second, TLS: c.TLS, SASL: c.SASL}
	return &kafkago.Client{Addr: kafkago.TCP(c.Brokers...), Transport: transport}, transport
}
