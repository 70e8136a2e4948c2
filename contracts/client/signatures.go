package client

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Signatures keeps the step-up signatures of unresolved transfers across a restart.
// A signed request may still arrive after its app has gone. If the next app asked
// again, the customer could say no to a transfer that then goes.
//
// A name is 64 hexadecimal digits. A signature is good for its own transfer alone.
type Signatures interface {
	// Load returns a signature, or "" if there is none.
	Load(name string) (string, error)
	// Save returns once the signature would outlast a crash.
	Save(name, signature string) error
	// Delete is also called for names that were never saved.
	Delete(name string) error
}

func signatureName(device Device, key string) string {
	hash := sha256.Sum256([]byte(device.ID + " " + key))
	return hex.EncodeToString(hash[:])
}

// SignatureFolder is Signatures in a folder, which it makes when it is first needed.
// An empty one stands for wonjang/signatures under os.UserConfigDir.
type SignatureFolder string

func (f SignatureFolder) path(name string) (string, error) {
	if f != "" {
		return filepath.Join(string(f), name), nil
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "wonjang", "signatures", name), err
}

// Load implements Signatures.
func (f SignatureFolder) Load(name string) (string, error) {
	path, err := f.path(name)
	if err != nil {
		return "", err
	}
	signature, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(signature), err
}

// Save implements Signatures. If a crash cuts it short, its signature was never sent.
func (f SignatureFolder) Save(name, signature string) error {
	path, err := f.path(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(signature)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // which Windows neither allows nor needs
		_ = folder.Close()
	}
	return nil
}

// Delete implements Signatures.
func (f SignatureFolder) Delete(name string) error {
	path, err := f.path(name)
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
