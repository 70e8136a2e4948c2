package pubsub

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/kafka"
)

func unsignedToken(t *testing.T, lasts time.Duration) string {
	claims := jwt.MapClaims{"sub": "bank", "iat": time.Now().Add(-2 * time.Hour).Unix(), "exp": time.Now().Add(lasts).Unix()}
	return drive.Must(jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType))(t)
}

func TestApacheKafkaTakesAClientCertificateOrAToken(t *testing.T) {
	identity, trusting := testbed.SelfSigned(t, time.Hour)
	byCertificate, byToken := testbed.NewSecureKafka(t, identity)
	reach := func(access kafka.Access, address string) kafka.Cluster {
		access.KafkaBrokers, access.KafkaTLS = []string{address}, true
		cluster := drive.Must(access.Cluster())(t)
		cluster.TLS.RootCAs = trusting.RootCAs
		return cluster
	}
	refusal := func(cluster kafka.Cluster) error {
		_, err := cluster.Newest(t.Context(), "any")
		return err
	}

	t.Run("a certificate, which is read again for each connection", func(t *testing.T) {
		stranger, _ := testbed.SelfSigned(t, time.Hour)
		require.Error(t, refusal(reach(kafka.Access{KafkaSASL: "none"}, byCertificate)))
		cluster := reach(kafka.Access{KafkaSASL: "none", KafkaTLSCert: stranger, KafkaTLSKey: stranger}, byCertificate)
		require.Error(t, refusal(cluster))
		require.NoError(t, os.WriteFile(stranger, drive.Must(os.ReadFile(identity))(t), 0o600))
		requireRoundTrip(t, cluster)
	})

	t.Run("a token in a file, which is read again too", func(t *testing.T) {
		file, expired := filepath.Join(t.TempDir(), "token"), unsignedToken(t, -time.Hour)
		require.NoError(t, os.WriteFile(file, []byte(expired), 0o600))
		cluster := reach(kafka.Access{KafkaSASL: "oauthbearer", KafkaTokenFile: file, KafkaSASLExtensions: map[string]string{"logicalCluster": "lkc-1"}}, byToken)
		err := refusal(cluster)
		require.ErrorContains(t, err, "refuses the token")
		assert.NotContains(t, err.Error(), expired)
		require.NoError(t, os.WriteFile(file, []byte("\uFEFF"+unsignedToken(t, time.Hour)+"\r\n"), 0o600))
		requireRoundTrip(t, cluster)
	})

	t.Run("a token from a provider, which is asked once", func(t *testing.T) {
		var issued atomic.Int64
		provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if user, password, _ := r.BasicAuth(); user != "bank" || password != "secret" || r.FormValue("scope") != "kafka" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			issued.Add(1)
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": 3600}`, unsignedToken(t, time.Hour))
		}))
		defer provider.Close()
		access := kafka.Access{KafkaSASL: "oauthbearer", KafkaTokenURL: provider.URL, KafkaTokenScopes: []string{"kafka"}, KafkaUser: "bank", KafkaPassword: "secret"}
		requireRoundTrip(t, reach(access, byToken))
		assert.EqualValues(t, 1, issued.Load())
		access.KafkaPassword = "mistyped"
		require.ErrorContains(t, refusal(reach(access, byToken)), "401")
	})
}

// requireRoundTrip uses a consumer group too, whose connections kafka-go makes in another way.
func requireRoundTrip(t *testing.T, cluster kafka.Cluster) {
	t.Helper()
	topic, publisher := rand.Text(), kafka.NewPublisher(cluster)
	defer publisher.Close()
	drive.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, publisher.EnsureTopic(t.Context(), topic, kafka.TopicLayout{Partitions: 1}))
		require.NoError(c, publisher.Publish(topic, message.NewMessage("id", []byte("hello"))))
	})
	subscriber := kafka.NewSubscriber(kafka.SubscriberConfig{Cluster: cluster, Group: topic, Log: slog.New(slog.DiscardHandler)})
	defer subscriber.Close()
	select {
	case received := <-drive.Must(subscriber.Subscribe(t.Context(), topic))(t):
		assert.Equal(t, "hello", string(received.Payload))
		received.Ack()
	case <-time.After(time.Minute):
		t.Fatal("no message came")
	}
}

// Only Amazon can check such a token, so this looks at what a broker would be sent.
func TestMSKIsSentARequestThatIsSignedWithTheCredentials(t *testing.T) {
	nowhere := filepath.Join(t.TempDir(), "none")
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "AKIDEXAMPLE", "AWS_SECRET_ACCESS_KEY": "example", "AWS_REGION": "", "AWS_DEFAULT_REGION": "", "AWS_PROFILE": "",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": nowhere, "AWS_SHARED_CREDENTIALS_FILE": nowhere,
	} {
		t.Setenv(name, value)
	}
	access := kafka.Access{KafkaBrokers: []string{"127.0.0.1:9098"}, KafkaTLS: true, KafkaSASL: "aws-msk-iam"}
	_, err := access.Cluster()
	require.ErrorContains(t, err, "AWS_REGION")

	t.Setenv("AWS_REGION", "ap-northeast-2")
	mechanism := drive.Must(access.Cluster())(t).SASL
	_, first, err := mechanism.Start(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "OAUTHBEARER", mechanism.Name())
	token := strings.TrimSuffix(strings.TrimPrefix(string(first), "n,,\x01auth=Bearer "), "\x01\x01")
	signed := drive.Must(url.Parse(string(drive.Must(base64.RawURLEncoding.DecodeString(token))(t))))(t).Query()
	assert.Equal(t, "kafka-cluster:Connect", signed.Get("Action"))
	assert.Regexp(t, `^AKIDEXAMPLE/\d{8}/ap-northeast-2/kafka-cluster/aws4_request$`, signed.Get("X-Amz-Credential"))
	assert.Len(t, signed.Get("X-Amz-Signature"), 64)
}
