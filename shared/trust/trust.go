// Package trust lets new TLS connections follow changes to the file that SSL_CERT_FILE names.
// Go itself reads that file only once, so a new private authority would otherwise need a restart.
package trust

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/wonjang/wonjang/shared/reload"
)

// changed holds the authorities once the file has changed. Until then, Go's own are right.
var changed atomic.Pointer[x509.CertPool]

// Follow keeps the authorities in step with SSL_CERT_FILE, if that is set, until ctx ends.
func Follow(ctx context.Context, log *slog.Logger) {
	path := os.Getenv("SSL_CERT_FILE")
	if path == "" {
		return
	}
	file, err := reload.Open(func(before *struct{}, texts [][]byte) (_ struct{}, err error) {
		if before != nil {
			err = replace(texts[0])
		}
		return struct{}{}, err
	}, path)
	if err != nil {
		log.WarnContext(ctx, "SSL_CERT_FILE cannot be read, so changes to it will need a restart", "error", err)
		return
	}
	go file.Watch(ctx, log)
}

// replace trusts the authorities in a text, and those in the system's folders as Go does.
func replace(text []byte) error {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(text) || IsCutShort(text) {
		return errors.New("SSL_CERT_FILE has no certificate, or is cut short")
	}
	for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("SSL_CERT_DIR"), "/etc/ssl/certs:/etc/pki/tls/certs")) {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			other, _ := os.ReadFile(filepath.Join(dir, file.Name()))
			roots.AppendCertsFromPEM(other)
		}
	}
	changed.Store(roots)
	return nil
}

// IsCutShort reports whether a PEM text ends in the middle of a block.
func IsCutShort(text []byte) bool {
	for block := new(pem.Block); block != nil; {
		block, text = pem.Decode(text)
	}
	return strings.Contains(string(text), "-----")
}

// Apply gives a client's settings the present authorities, unless they name their own.
func Apply(config *tls.Config) {
	if config != nil && config.RootCAs == nil {
		config.RootCAs = changed.Load()
	}
}

// Dialer returns a function that makes TLS connections under the authorities of the moment.
// The settings may be nil. The timeout covers the handshake too.
func Dialer(settings *tls.Config, timeout time.Duration) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		config := cmp.Or(settings.Clone(), &tls.Config{MinVersion: tls.VersionTLS12})
		Apply(config)
		return (&tls.Dialer{NetDialer: &net.Dialer{Timeout: timeout}, Config: config}).DialContext(ctx, network, address)
	}
}
