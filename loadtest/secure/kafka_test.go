package secure_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/kafka"
)

func TestKafkaNeedsTheRightPasswordAndATrustedCertificate(t *testing.T) {
	t.Parallel()
	for _, mechanism := range []string{"plain", "scram-sha-256", "scram-sha-512"} {
		t.Run(mechanism, func(t *testing.T) {
			t.Parallel()
			identity := newIdentity(t)
			brokers := []string{identity.broker(strings.ToUpper(mechanism))}
			try := func(password string, trusting bool) error {
				cluster := drive.Must(kafka.Access{KafkaBrokers: brokers, KafkaTLS: true, KafkaSASL: mechanism, KafkaUser: user, KafkaPassword: password}.Cluster())(t)
				if trusting {
					cluster.TLS.RootCAs = identity.roots
				}
				publisher := kafka.NewPublisher(cluster)
				defer publisher.Close()
				return publisher.EnsureTopic(t.Context(), "topic", kafka.TopicLayout{Partitions: 1})
			}
			require.NoError(t, try(password, true))
			require.ErrorContains(t, try(password, false), "certificate")
			err := try("mistyped", true)
			require.Error(t, err)
			assert.NotContains(t, err.Error(), "mistyped")
		})
	}
}

func TestKafkaSettingsThatAreWrongAreNamed(t *testing.T) {
	t.Parallel()
	for complaint, access := range map[string]kafka.Access{
		"go together":                   {KafkaSASL: "none", KafkaUser: user, KafkaPassword: password},
		"give all or none":              {KafkaSASL: "scram-sha-256", KafkaUser: user},
		"needs --kafka-tls":             {KafkaSASL: "plain", KafkaUser: user, KafkaPassword: password},
		"needs all of --kafka-tls":      {KafkaSASL: "none", KafkaTLSCert: "cert.pem", KafkaTLSKey: "key.pem"},
		"needs either":                  {KafkaSASL: "oauthbearer", KafkaTLS: true},
		"need --kafka-sasl oauthbearer": {KafkaSASL: "none", KafkaTokenFile: "token"},
		"must be an https://":           {KafkaSASL: "oauthbearer", KafkaTLS: true, KafkaTokenURL: "http://idp.example/token", KafkaUser: user, KafkaPassword: password},
		"--kafka-token-file: open":      {KafkaSASL: "oauthbearer", KafkaTLS: true, KafkaTokenFile: "missing"},
		"SCRAM forbids":                 {KafkaSASL: "scram-sha-512", KafkaUser: user, KafkaPassword: password + "\a"},
	} {
		access.KafkaBrokers = []string{"127.0.0.1:9092"}
		_, err := access.Cluster()
		require.ErrorContains(t, err, complaint)
		assert.NotContains(t, err.Error(), password)
	}
}
