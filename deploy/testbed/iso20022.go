package testbed

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// ValidateISO20022 fails the test unless a document passes the official schema of
// a message, such as "pacs.002.001.10". The schemas are not ours to ship, so it
// skips the test when ISO20022_DIR does not say where they are.
func ValidateISO20022(t testing.TB, message string, document []byte) {
	t.Helper()
	dir := os.Getenv("ISO20022_DIR")
	if dir == "" {
		t.Skip("ISO20022_DIR is not set")
	}
	xmllint := exec.CommandContext(t.Context(), must(tools().XMLLint(t.Context()))(t), "--noout", "--nonet", "--schema", filepath.Join(dir, "xsd", message+".xsd"), "-")
	xmllint.Stdin = bytes.NewReader(document)
	if output, err := xmllint.CombinedOutput(); err != nil {
		t.Errorf("xmllint does not accept this as %s: %v\n%s\n%s", message, err, output, document[:min(len(document), 4000)])
	}
}
