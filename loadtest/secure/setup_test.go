// Package secure_test runs the services with TLS on every listener and every client.
package secure_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const user, password = "bank", "kafka-secret"

// identity is a certificate for 127.0.0.1 that is its own authority.
type identity struct {
	t         *testing.T
	server    *tls.Config
	roots     *x509.CertPool
	cert, key []byte // PEM
}

func newIdentity(t *testing.T) identity {
	t.Helper()
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	lender.Close()
	pair, roots := lender.TLS.Certificates[0], x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	return identity{
		t: t, server: &tls.Config{Certificates: []tls.Certificate{pair}}, roots: roots,
		cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: drive.Must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))(t)}),
	}
}

// newCertificate returns an identity that no other shares.
func newCertificate(t *testing.T, lasts time.Duration) identity {
	t.Helper()
	path, client := testbed.SelfSigned(t, lasts)
	both := drive.Must(os.ReadFile(path))(t)
	cert, key := pem.Decode(both)
	pair := drive.Must(tls.X509KeyPair(both, both))(t)
	return identity{t: t, server: &tls.Config{Certificates: []tls.Certificate{pair}}, roots: client.RootCAs, cert: pem.EncodeToMemory(cert), key: key}
}

func (i identity) expiry() time.Time { return i.server.Certificates[0].Leaf.NotAfter }

func (i identity) presentedOn(conn *tls.Conn) bool {
	return conn.ConnectionState().PeerCertificates[0].Equal(i.server.Certificates[0].Leaf)
}

// saveIn writes the files under PostgreSQL's names for them, as the folder's owner.
func (i identity) saveIn(dir string) (cert, key string) {
	owner := drive.Must(os.Stat(dir))(i.t).Sys().(*syscall.Stat_t)
	cert, key = filepath.Join(dir, "server.crt"), filepath.Join(dir, "server.key")
	for path, text := range map[string][]byte{cert: i.cert, key: i.key} {
		require.NoError(i.t, os.WriteFile(path, text, 0o600))
		require.NoError(i.t, os.Chown(path, int(owner.Uid), int(owner.Gid)))
	}
	return cert, key
}

// broker starts a Kafka that takes only TLS, and only a user who signs in.
func (i identity) broker(mechanism string) (address string) {
	cluster := drive.Must(kfake.NewCluster(kfake.NumBrokers(1), kfake.TLS(i.server), kfake.EnableSASL(), kfake.Superuser(mechanism, user, password)))(i.t)
	i.t.Cleanup(cluster.Close)
	return cluster.ListenAddrs()[0]
}

// inFrontOf returns the address of a TLS listener that passes everything on to a plain one.
func (i identity) inFrontOf(plain string) (address string) {
	listener := drive.Must(tls.Listen("tcp", "127.0.0.1:0", i.server))(i.t)
	i.t.Cleanup(func() { _ = listener.Close() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for outer, err := listener.Accept(); err == nil; outer, err = listener.Accept() {
			if inner, err := new(net.Dialer).DialContext(context.Background(), "tcp", plain); err == nil {
				go pass(inner, outer)
				go pass(outer, inner)
			}
		}
	}()
	return listener.Addr().String()
}
