package kafka

import (
	"crypto/tls"
	"errors"

	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
)

// Access is the flags by which a service reaches Kafka.
type Access struct {
	KafkaBrokers  []string `default:"127.0.0.1:9092" help:"Kafka's bootstrap addresses."`
	KafkaTLS      bool     `help:"Reach them over TLS."`
	KafkaSASL     string   `default:"none" enum:"none,plain,scram-sha-256,scram-sha-512" help:"How to sign in to them: ${enum}."`
	KafkaUser     string   `help:"As whom."`
	KafkaPassword string   `help:"With what; prefer the variable."`
}

// Cluster checks the flags, and returns what they describe.
func (a Access) Cluster() (cluster Cluster, err error) {
	cluster.Brokers = a.KafkaBrokers
	if a.KafkaTLS {
		cluster.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	}
	switch signsIn := a.KafkaSASL != "none"; {
	case signsIn != (a.KafkaUser != "") || signsIn != (a.KafkaPassword != ""):
		return cluster, errors.New("--kafka-sasl, --kafka-user and --kafka-password go together: give all or none")
	case a.KafkaSASL == "plain" && !a.KafkaTLS:
		return cluster, errors.New("--kafka-sasl plain sends the password as it is, and so needs --kafka-tls")
	case a.KafkaSASL == "plain":
		cluster.SASL = plain.Mechanism{Username: a.KafkaUser, Password: a.KafkaPassword}
	case a.KafkaSASL == "scram-sha-256":
		cluster.SASL, err = scram.Mechanism(scram.SHA256, a.KafkaUser, a.KafkaPassword)
	case a.KafkaSASL == "scram-sha-512":
		cluster.SASL, err = scram.Mechanism(scram.SHA512, a.KafkaUser, a.KafkaPassword)
	}
	if err != nil { // whose own message quotes the password
		return cluster, errors.New("--kafka-user or --kafka-password has a character that SCRAM forbids")
	}
	return cluster, nil
}
