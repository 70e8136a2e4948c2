// Package configfile reads the files that a bank writes to set the service up.
package configfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"go.yaml.in/yaml/v3"
)

const maxSize = 1 << 20

// Read returns a file of up to 1 MiB.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if len(text) > maxSize {
		return nil, errors.New("it is over 1 MiB")
	}
	return text, err
}

// ReadYAML reads one document over the defaults in into. A setting that into
// lacks is an error, since a misspelt one would otherwise do nothing.
func ReadYAML[T any](path string, into *T) error {
	text, err := Read(path)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); errors.Is(err, io.EOF) {
		return errors.New("it has no settings")
	} else if err != nil {
		return err
	}
	var more any
	if err := decoder.Decode(&more); !errors.Is(err, io.EOF) && (err != nil || more != nil) {
		return errors.New("it must be one YAML document, and has more after a ---")
	}
	return refuseOctal[T](text)
}

// leadingZero matches a number such as 0_50, which YAML reads as octal, and so as 40.
var leadingZero = regexp.MustCompile(`^[-+]?0[0_]*[1-9]_*[0-9][0-9_]*$`)

// refuseOctal decodes the document again with such numbers as text. A setting that
// is text anyway, such as the bank code 020, takes that, and one that is a number does not.
func refuseOctal[T any](text []byte) error {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return err
	}
	for nodes := []*yaml.Node{&document}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Content...) {
		if nodes[0].Tag == "!!int" && leadingZero.MatchString(nodes[0].Value) {
			nodes[0].Tag = "!!str"
		}
	}
	if err := document.Decode(new(T)); err != nil {
		return fmt.Errorf("a number must not start with 0, since YAML would read it as octal; write 50 for 0_50: %w", err)
	}
	return nil
}
