package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/aws/aws-msk-iam-sasl-signer-go/signer"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/wonjang/wonjang/shared/trust"
)

// mechanism returns nil if the brokers need no sign-in.
func (a Access) mechanism() (sasl.Mechanism, error) {
	isScram := strings.HasPrefix(a.KafkaSASL, "scram-")
	needsPassword := isScram || a.KafkaSASL == "plain" || a.KafkaTokenURL != ""
	switch {
	case a.KafkaSASL != "oauthbearer" && (a.KafkaTokenURL != "" || a.KafkaTokenFile != "" || len(a.KafkaTokenScopes)+len(a.KafkaSASLExtensions) > 0):
		return nil, errors.New("the --kafka-token- flags and --kafka-sasl-extensions need --kafka-sasl oauthbearer")
	case a.KafkaSASL == "oauthbearer" && (a.KafkaTokenURL == "") == (a.KafkaTokenFile == ""):
		return nil, errors.New("--kafka-sasl oauthbearer needs either --kafka-token-url or --kafka-token-file")
	case needsPassword != (a.KafkaUser != "") || needsPassword != (a.KafkaPassword != ""):
		return nil, errors.New("--kafka-user and --kafka-password go together with plain, SCRAM or a --kafka-token-url: give all or none")
	case a.KafkaSASL == "none":
		return nil, nil
	case isScram:
		return a.scram()
	case !a.KafkaTLS:
		return nil, fmt.Errorf("--kafka-sasl %s sends a secret as it is, and so needs --kafka-tls", a.KafkaSASL)
	case a.KafkaSASL == "plain":
		return plain.Mechanism{Username: a.KafkaUser, Password: a.KafkaPassword}, nil
	case a.KafkaSASL == "aws-msk-iam":
		return mskIAM()
	}
	return a.oauthBearer()
}

func (a Access) scram() (sasl.Mechanism, error) {
	algorithm := scram.SHA256
	if a.KafkaSASL == "scram-sha-512" {
		algorithm = scram.SHA512
	}
	mechanism, err := scram.Mechanism(algorithm, a.KafkaUser, a.KafkaPassword)
	if err != nil { // its own message would quote the password
		return nil, errors.New("--kafka-user or --kafka-password has a character that SCRAM forbids")
	}
	return mechanism, nil
}

var legalExtension = regexp.MustCompile(`^[A-Za-z]+=[ -~]+$`)

func (a Access) oauthBearer() (_ sasl.Mechanism, err error) {
	var b bearer
	for name, value := range a.KafkaSASLExtensions {
		if name == "auth" || !legalExtension.MatchString(name+"="+value) {
			return nil, fmt.Errorf("--kafka-sasl-extensions: %q must be a name of letters other than auth, with a value in ASCII", name)
		}
		b.extensions += name + "=" + value + "\x01"
	}
	if a.KafkaTokenURL != "" {
		b.token, err = a.tokensFromProvider()
		return b, err
	}
	if len(a.KafkaTokenScopes) > 0 {
		return nil, errors.New("--kafka-token-scopes needs --kafka-token-url")
	}
	b.token = a.tokenFromFile
	_, err = b.token(context.Background())
	return b, err
}

func (a Access) tokenFromFile(context.Context) (string, error) {
	text, err := os.ReadFile(a.KafkaTokenFile)
	if err != nil {
		return "", fmt.Errorf("--kafka-token-file: %w", err)
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF"))
	if !legalToken.MatchString(token) {
		return "", errors.New("--kafka-token-file must hold one token and nothing else, in ASCII or UTF-8")
	}
	return token, nil
}

var legalToken = regexp.MustCompile(`^[\w.~+/-]+=*$`) // RFC 6750

// tokensFromProvider uses OAuth's client credentials, and keeps each token until it is about to expire.
func (a Access) tokensFromProvider() (func(context.Context) (string, error), error) {
	address, err := url.Parse(a.KafkaTokenURL)
	if err != nil || address.Host == "" || address.Scheme != "https" && (address.Scheme != "http" || !net.ParseIP(address.Hostname()).IsLoopback()) {
		return nil, errors.New("--kafka-token-url must be an https:// address, since the password is sent there")
	}
	client := &http.Client{Timeout: requestTimeout, Transport: &http.Transport{DialTLSContext: trust.Dialer(nil, dialTimeout), DisableKeepAlives: true}}
	provider := clientcredentials.Config{ClientID: a.KafkaUser, ClientSecret: a.KafkaPassword, TokenURL: a.KafkaTokenURL, Scopes: a.KafkaTokenScopes}
	tokens := provider.TokenSource(context.WithValue(context.Background(), oauth2.HTTPClient, client))
	return func(context.Context) (string, error) {
		token, err := tokens.Token()
		if err != nil {
			return "", fmt.Errorf("get a token for Kafka: %w", err)
		}
		return token.AccessToken, nil
	}, nil
}

// mskIAM signs in to Amazon MSK with a token that AWS's library signs. The region and the
// credentials come from wherever AWS's own tools would find them.
func mskIAM() (sasl.Mechanism, error) {
	config, err := awsconfig.LoadDefaultConfig(context.Background())
	if err != nil {
		return nil, fmt.Errorf("--kafka-sasl aws-msk-iam: %w", err)
	}
	if config.Region == "" {
		return nil, errors.New("--kafka-sasl aws-msk-iam needs the cluster's region in AWS_REGION")
	}
	return bearer{token: func(ctx context.Context) (string, error) {
		token, _, err := signer.GenerateAuthTokenFromCredentialsProvider(ctx, config.Region, config.Credentials)
		return token, err
	}}, nil
}

// bearer is SASL's OAUTHBEARER, of RFC 7628, which kafka-go lacks.
type bearer struct {
	token      func(context.Context) (string, error)
	extensions string // each ends with the separator
}

func (bearer) Name() string { return "OAUTHBEARER" }

func (b bearer) Start(ctx context.Context) (sasl.StateMachine, []byte, error) {
	token, err := b.token(ctx)
	return b, []byte("n,,\x01auth=Bearer " + token + "\x01" + b.extensions + "\x01"), err
}

// Next has the broker's answer, which is empty unless it says why the token is refused.
func (bearer) Next(_ context.Context, answer []byte) (done bool, reply []byte, err error) {
	if len(answer) > 0 {
		return false, nil, fmt.Errorf("the broker refuses the token: %.200q", answer)
	}
	return true, nil, nil
}
