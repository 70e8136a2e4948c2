package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// bug is a change to one program that must be caught breaking a promise. It exists
// only in an overlay that the compiler reads, and never in the sources.
type bug struct {
	name, breaks, program string
	patches               []patch
}

// patch replaces the one place in a file that has a text.
type patch struct{ file, anchor, replacement string }

func bugsNamed(names []string) ([]bug, error) {
	if slices.Equal(names, []string{"all"}) {
		return bugs, nil
	}
	var known []string
	for _, b := range bugs {
		known = append(known, b.name)
	}
	named := make([]bug, len(names))
	for i, name := range names {
		at := slices.Index(known, name)
		if at < 0 {
			return nil, fmt.Errorf("--plant takes all, or some of %s", strings.Join(known, ", "))
		}
		named[i] = bugs[at]
	}
	return named, nil
}

func (p patch) applyIn(root string) ([]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, p.file))
	if err != nil {
		return nil, err
	}
	if count := strings.Count(string(source), p.anchor); count != 1 {
		return nil, fmt.Errorf("%s has %q %d times, and the patch needs it once", p.file, p.anchor, count)
	}
	return []byte(strings.Replace(string(source), p.anchor, p.replacement, 1)), nil
}

// build fills a folder with the faulty program, and links to the sound ones.
func (b bug) build(ctx context.Context, sound, into string) error {
	overlay, err := b.writeOverlay(into)
	if err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-overlay", overlay, "-o", into+"/", "./"+b.program+"/cmd/"+b.program)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	for _, program := range []string{sandbox.WriteProgram, sandbox.ReadProgram, "wonjang-sandbox"} {
		if program == b.program {
			continue
		}
		if err := os.Symlink(filepath.Join(sound, program), filepath.Join(into, program)); err != nil {
			return err
		}
	}
	return nil
}

func (b bug) writeOverlay(dir string) (path string, err error) {
	replace := map[string]string{}
	for i, p := range b.patches {
		patched, err := p.applyIn(".")
		if err != nil {
			return "", err
		}
		replace[p.file] = filepath.Join(dir, fmt.Sprint("patched-", i))
		if err := os.WriteFile(replace[p.file], patched, 0o600); err != nil {
			return "", err
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, overlay, 0o600)
}
