package sandbox

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
)

const trustedProfile = "trusted"

//go:embed policy.yaml
var policy []byte

// PolicyFile is the name of the risk policy's file in a bank's folder.
const PolicyFile = "policy.yaml"

// PolicyPath is the write service's --policy-file.
func (b *Bank) PolicyPath() string { return b.path(PolicyFile) }

func (b *Bank) ensurePolicy() error {
	_, err := os.Stat(b.PolicyPath())
	if errors.Is(err, fs.ErrNotExist) {
		return os.WriteFile(b.PolicyPath(), policy, 0o600)
	}
	return err
}
