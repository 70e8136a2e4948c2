package service

import (
	"crypto/tls"
	"fmt"
)

// Certificate is the flags that put all of a process's listeners behind TLS.
type Certificate struct {
	TLSCert string `and:"tls" type:"path" placeholder:"FILE" help:"A certificate and its chain, in PEM. With it, every listener speaks only TLS."`
	TLSKey  string `and:"tls" type:"path" placeholder:"FILE" help:"Its private key, in PEM."`
}

// config returns nil if there is no certificate.
func (c Certificate) config() (*tls.Config, error) {
	if c == (Certificate{}) {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}
