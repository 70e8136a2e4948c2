package kafka

import (
	"crypto/tls"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
)

// Access holds the flags by which a service reaches Kafka.
type Access struct {
	KafkaBrokers []string `default:"127.0.0.1:9092" help:"Kafka's bootstrap addresses, each host:port or kafka://host:port."`
	KafkaTLS     bool     `help:"Reach them over TLS."`
	KafkaTLSCert string   `type:"path" placeholder:"FILE" help:"A client certificate to show them, with its chain, in PEM."`
	KafkaTLSKey  string   `type:"path" placeholder:"FILE" help:"Its private key, in PEM."`

	KafkaSASL     string `default:"none" enum:"none,plain,scram-sha-256,scram-sha-512,oauthbearer,aws-msk-iam" help:"How to sign in to them: ${enum}."`
	KafkaUser     string `help:"As whom; for oauthbearer, the client's id."`
	KafkaPassword string `help:"With what; prefer the variable."`

	KafkaTokenURL       string            `placeholder:"URL" help:"For oauthbearer: where the user and password get a token."`
	KafkaTokenScopes    []string          `placeholder:"SCOPE" help:"The scopes to ask for there."`
	KafkaTokenFile      string            `type:"path" placeholder:"FILE" help:"For oauthbearer: a file in which something else keeps a current token."`
	KafkaSASLExtensions map[string]string `mapsep:"," placeholder:"NAME=VALUE,..." help:"For oauthbearer: what the brokers need beside the token."`
}

// Cluster checks the flags, and returns what they describe.
func (a Access) Cluster() (cluster Cluster, err error) {
	if cluster.Brokers, err = addressesOf(a.KafkaBrokers); err != nil {
		return cluster, err
	}
	if cluster.TLS, err = a.tls(); err != nil {
		return cluster, err
	}
	cluster.SASL, err = a.mechanism()
	return cluster, err
}

// tls returns nil for none. Each new connection reads the client certificate again, and shows
// the last good one while the files are being replaced.
func (a Access) tls() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	switch identified := a.KafkaTLSCert != ""; {
	case identified != (a.KafkaTLSKey != "") || identified && !a.KafkaTLS:
		return nil, errors.New("a client certificate needs all of --kafka-tls, --kafka-tls-cert and --kafka-tls-key")
	case !a.KafkaTLS:
		return nil, nil
	case !identified:
		return config, nil
	}
	var lastGood atomic.Pointer[tls.Certificate]
	load := func() error {
		pair, err := tls.LoadX509KeyPair(a.KafkaTLSCert, a.KafkaTLSKey)
		if err == nil {
			lastGood.Store(&pair)
		}
		return err
	}
	if err := load(); err != nil {
		return nil, fmt.Errorf("--kafka-tls-cert and --kafka-tls-key: %w", err)
	}
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		_ = load()
		return lastGood.Load(), nil
	}
	return config, nil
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
