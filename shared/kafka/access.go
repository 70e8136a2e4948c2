package kafka

import (
	"crypto/tls"
	"errors"
	"regexp"
	"strings"

	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
)

// Access holds the flags by which a service reaches Kafka.
type Access struct {
	KafkaBrokers  []string `default:"127.0.0.1:9092" help:"Kafka's bootstrap addresses, each host:port or kafka://host:port."`
	KafkaTLS      bool     `help:"Reach them over TLS."`
	KafkaSASL     string   `default:"none" enum:"none,plain,scram-sha-256,scram-sha-512" help:"How to sign in to them: ${enum}."`
	KafkaUser     string   `help:"As whom."`
	KafkaPassword string   `help:"With what; prefer the variable."`
}

// Cluster checks the flags, and returns what they describe.
func (a Access) Cluster() (cluster Cluster, err error) {
	if cluster.Brokers, err = addressesOf(a.KafkaBrokers); err != nil {
		return cluster, err
	}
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
	if err != nil { // its own message would quote the password
		return cluster, errors.New("--kafka-user or --kafka-password has a character that SCRAM forbids")
	}
	return cluster, nil
}

// brokerAddress also takes PLAINTEXT://, which is how Kafka's own settings write a listener.
var brokerAddress = regexp.MustCompile(`^(?i:kafka://|plaintext://)?((?:[\w.-]+|\[[\w:.%]+\]):\d{1,5})/?$`)

func addressesOf(brokers []string) (addresses []string, err error) {
	for _, broker := range brokers {
		if match := brokerAddress.FindStringSubmatch(strings.TrimSpace(broker)); match != nil {
			addresses = append(addresses, match[1])
		}
	}
	if len(addresses) == 0 || len(addresses) < len(brokers) { // the bad address is not quoted, since it may hold a password
		return nil, errors.New("--kafka-brokers must list host:port or kafka://host:port, with commas; TLS and a user have flags of their own")
	}
	return addresses, nil
}
