package testbed

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// SelfSigned returns a file with a certificate for 127.0.0.1 and its key, and the settings of
// a client that trusts it. Unlike httptest's, it is good for a client too, as nodes are of each other.
func SelfSigned(t testing.TB, lasts time.Duration) (path string, client *tls.Config) {
	t.Helper()
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(lasts), IsCA: true, BasicConstraintsValid: true,
	}
	text := slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))(t)}),
	)
	path, client = filepath.Join(t.TempDir(), "identity.pem"), &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	must(0, os.WriteFile(path, text, 0o600))(t)
	client.RootCAs.AppendCertsFromPEM(text)
	return path, client
}
