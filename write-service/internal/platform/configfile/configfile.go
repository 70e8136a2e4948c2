// Package configfile reads the files that a bank writes to set the service up.
package configfile

import (
	"bytes"
	"errors"
	"io"
	"os"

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
func ReadYAML(path string, into any) error {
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
	return nil
}
