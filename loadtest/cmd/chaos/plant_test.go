//go:build long

package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// A patch can keep its place and yet name something that has been renamed.
func TestLongEveryPlantedBugCompiles(t *testing.T) {
	t.Chdir(testbed.Root())
	for _, b := range bugs {
		arguments := []string{"build", "-overlay", drive.Must(b.writeOverlay(t.TempDir()))(t)}
		for _, p := range b.patches {
			arguments = append(arguments, "./"+filepath.Dir(p.file))
		}
		output, err := exec.CommandContext(t.Context(), "go", arguments...).CombinedOutput()
		assert.NoError(t, err, "%s: %s", b.name, output)
	}
}
