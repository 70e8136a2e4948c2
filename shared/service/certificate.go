package service

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"os"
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
	chain, chainErr := readPEM(c.TLSCert)
	key, keyErr := readPEM(c.TLSKey)
	pair, err := tls.X509KeyPair(chain, key)
	if err := cmp.Or(chainErr, keyErr, err); err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

// readPEM drops the byte order mark that some editors save, which would hide the first block.
func readPEM(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	return bytes.TrimPrefix(text, []byte("\uFEFF")), err
}
