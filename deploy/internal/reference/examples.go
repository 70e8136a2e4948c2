package reference

import (
	"cmp"
	_ "embed"
	"os"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"
)

//go:embed examples.yaml
var examplesFile []byte

// withExamples returns a document in which each operation has its example. A name that has no value is shown as <name>.
// It works on YAML's nodes, since those keep the order in which the page shows things.
func withExamples(document []byte, values map[string]string) ([]byte, error) {
	var root, examples yaml.Node
	if err := cmp.Or(yaml.Unmarshal(document, &root), yaml.Unmarshal(examplesFile, &examples)); err != nil {
		return nil, err
	}
	byOperation := expand(examples.Content[0], values)
	shared := member(member(root.Content[0], "components"), "parameters")
	for route := range slices.Chunk(member(root.Content[0], "paths").Content, 2) {
		for method := range slices.Chunk(route[1].Content, 2) {
			operation := method[1]
			id := member(operation, "operationId").Value
			example := member(byOperation, id)
			set(example, "Idempotency-Key", text(id+"-1"))
			addToParameters(member(operation, "parameters"), shared, example)
			addToBody(member(member(operation, "requestBody"), "content"), member(example, "body"))
		}
	}
	return yaml.Marshal(&root)
}

func addToParameters(parameters, shared, example *yaml.Node) {
	for i, parameter := range parameters.Content {
		if ref := member(parameter, "$ref").Value; ref != "" {
			parameter = expand(member(shared, path.Base(ref)), nil) // a copy, since its example differs by operation
		}
		if value := member(example, member(parameter, "name").Value); value.Value != "" {
			set(parameter, "example", value)
			parameters.Content[i] = parameter
		}
	}
}

// addToBody gives the first media type an example.
func addToBody(content, example *yaml.Node) {
	if example.IsZero() || len(content.Content) == 0 {
		return
	}
	media := content.Content[1]
	set(media, "example", example)
	if schema := member(media, "schema"); member(schema, "format").Value == "binary" {
		schema.Content = []*yaml.Node{text("type"), text("string")} // or the page would ask for a file
	}
}

// expand returns a copy that has no aliases, with values in place of their names.
func expand(node *yaml.Node, values map[string]string) *yaml.Node {
	node = cmp.Or(node.Alias, node)
	copied := &yaml.Node{Kind: node.Kind, Tag: node.Tag, Value: node.Value}
	if node.Tag == "!!str" && node.Value != "$ref" {
		copied = text(os.Expand(node.Value, func(name string) string { return cmp.Or(values[name], "<"+name+">") }))
	}
	for _, child := range node.Content {
		copied.Content = append(copied.Content, expand(child, values))
	}
	return copied
}

// member returns an empty node if a mapping has no such member.
func member(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[1]
		}
	}
	return &yaml.Node{}
}

func set(mapping *yaml.Node, name string, value *yaml.Node) {
	if existing := member(mapping, name); !existing.IsZero() {
		*existing = *value
		return
	}
	mapping.Content = append(mapping.Content, text(name), value)
}

// text is quoted, so that no reader takes "097" for a number.
func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: value}
}
