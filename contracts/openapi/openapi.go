// Package openapi holds the OpenAPI documents. Each API serves its own at
// /openapi.yaml, and the tests hold every reply to it.
package openapi

import _ "embed"

// The documents, in YAML.
var (
	//go:embed write.yaml
	Write []byte
	//go:embed read.yaml
	Read []byte
	//go:embed ops.yaml
	Ops []byte
	//go:embed ledger.yaml
	Ledger []byte
	//go:embed network.yaml
	Network []byte
	//go:embed sandbox.yaml
	Sandbox []byte
)
