package drive

import (
	"bytes"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
)

// EventSchema returns what every message in Kafka is held to.
func EventSchema(t testing.TB) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource("schema.json", Must(jsonschema.UnmarshalJSON(bytes.NewReader(events.Schema)))(t)))
	return Must(compiler.Compile("schema.json"))(t)
}
