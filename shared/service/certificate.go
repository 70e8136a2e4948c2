package service

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/reload"
	"github.com/wonjang/wonjang/shared/trust"
)

var certificateExpiry = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "wonjang_certificate_expiry_timestamp_seconds", Help: "When the certificate that the listeners present expires.",
}, []string{"file"})

// Certificate holds the flags that put all of a process's listeners behind TLS.
type Certificate struct {
	TLSCert string `and:"tls" type:"path" placeholder:"FILE" help:"A certificate and its chain, in PEM. With it, every listener speaks only TLS."`
	TLSKey  string `and:"tls" type:"path" placeholder:"FILE" help:"Its private key, in PEM."`
}

// config returns nil if there is no certificate. Until ctx ends, each new connection gets the
// certificate that the files last held, and open connections carry on.
func (c Certificate) config(ctx context.Context, log *slog.Logger) (*tls.Config, error) {
	if c == (Certificate{}) {
		return nil, nil
	}
	pair, err := reload.Open(c.parse, c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	go pair.Watch(ctx, log)
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return pair.Get(), nil }, MinVersion: tls.VersionTLS12}, nil
}

func (c Certificate) parse(before **tls.Certificate, texts [][]byte) (*tls.Certificate, error) {
	pair, err := tls.X509KeyPair(texts[0], texts[1])
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(pair.Certificate[0])
	switch now := clock.Now(); {
	case err != nil:
		return nil, err
	case before != nil && trust.IsCutShort(texts[0]):
		return nil, errors.New("the certificate's chain is cut short")
	case before != nil && (now.Before(leaf.NotBefore) || now.After(leaf.NotAfter)):
		return nil, fmt.Errorf("the certificate is valid only from %s to %s", leaf.NotBefore.Format(time.RFC3339), leaf.NotAfter.Format(time.RFC3339))
	}
	certificateExpiry.WithLabelValues(c.TLSCert).Set(float64(leaf.NotAfter.Unix()))
	return &pair, nil
}
