package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

// Broker says which program speaks Kafka's protocol.
type Broker string

// The brokers.
const (
	Kfake  Broker = "kfake"  // franz-go's in-process implementation of the protocol
	Apache Broker = "apache" // Apache Kafka, in KRaft mode
)

func (b Broker) String() string {
	if b == Apache {
		return "Apache Kafka " + toolbox.KafkaVersion
	}
	return "kfake (speaks Kafka's protocol; not Apache Kafka)"
}

// NewKafka describes a broker. It does not start it. kfake runs as the broker
// command of the sandbox's program, so that it too can be killed.
func NewKafka(ctx context.Context, tools toolbox.Toolbox, broker Broker, sandboxProgram, dir, logPath string, secure ...SecureListeners) (*part.Part, error) {
	address, err := part.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	dir = filepath.Join(dir, string(broker))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	argv := []string{sandboxProgram, "broker", "--address", address, "--data", dir}
	if broker == Apache {
		if argv, err = prepareApache(ctx, tools, address, dir, secure); err != nil {
			return nil, err
		}
	}
	return &part.Part{
		Name: "kafka", Address: address, LogPath: logPath,
		Command: func() *exec.Cmd {
			cmd := exec.CommandContext(context.WithoutCancel(ctx), argv[0], argv[1:]...)
			cmd.Dir = dir
			return cmd
		},
		Ready: func(ctx context.Context) error { return hasBroker(ctx, address) },
	}, nil
}

func hasBroker(ctx context.Context, address string) error {
	conn, err := kafka.DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(2 * time.Second))
	brokers, err := conn.Brokers()
	if err == nil && len(brokers) == 0 {
		return errors.New("no broker has joined yet")
	}
	return err
}

// log.dirs is relative to the working directory, which spares escaping a path.
const apacheProperties = `
process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://%[1]s,CONTROLLER://%[2]s
advertised.listeners=PLAINTEXT://%[1]s
controller.listener.names=CONTROLLER
controller.quorum.voters=1@%[2]s
log.dirs=data
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
share.coordinator.state.topic.replication.factor=1
group.initial.rebalance.delay.ms=0
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
`

// SecureListeners are two more addresses of Apache Kafka, which speak TLS. The first needs a client certificate, and the
// second an OAUTHBEARER token: a JWT that has not expired, and has no signature.
type SecureListeners struct {
	ByCertificate, ByToken string
	Identity               string // the PEM file of the broker's certificate and key, which is also the only client certificate that it trusts
}

// Of two properties with one name, the later counts.
const secureProperties = `
listeners=PLAINTEXT://%[1]s,CONTROLLER://%[2]s,SSL://%[3]s,SASL_SSL://%[4]s
advertised.listeners=PLAINTEXT://%[1]s,SSL://%[3]s,SASL_SSL://%[4]s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL
ssl.keystore.type=PEM
ssl.keystore.location=%[5]s
ssl.truststore.type=PEM
ssl.truststore.location=%[5]s
listener.name.ssl.ssl.client.auth=required
sasl.enabled.mechanisms=OAUTHBEARER
listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";
`

func prepareApache(ctx context.Context, tools toolbox.Toolbox, address, dir string, secure []SecureListeners) (argv []string, err error) {
	java, classPath, err := tools.ApacheKafka(ctx)
	if err != nil {
		return nil, err
	}
	controller, err := part.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	properties := filepath.Join(dir, "server.properties")
	text := fmt.Appendf(nil, apacheProperties, address, controller)
	for _, s := range secure {
		text = fmt.Appendf(text, secureProperties, address, controller, s.ByCertificate, s.ByToken, s.Identity)
	}
	if err := os.WriteFile(properties, text, 0o600); err != nil {
		return nil, err
	}
	jvm := []string{java, "-Xmx768m", "-XX:+UseSerialGC", "-Dlog4j2.level=WARN", "-cp", classPath}
	format := exec.CommandContext(ctx, java, append(jvm[1:], "kafka.tools.StorageTool",
		"format", "--ignore-formatted", "--cluster-id", "wonjang0sandbox000000A", "--config", properties)...)
	format.Dir = dir
	if output, err := format.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("format Kafka's storage: %w\n%s", err, output)
	}
	return append(jvm, "kafka.Kafka", properties), nil
}
