package main

import (
	"path"
	"slices"

	"go.yaml.in/yaml/v3"
)

type document struct {
	Info       struct{ Description string }
	Paths      ordered[ordered[operation]]
	Components struct {
		Schemas    ordered[schema]
		Parameters ordered[parameter]
		Responses  ordered[content]
	}
}

type operation struct {
	ID                   string `yaml:"operationId"`
	Summary, Description string
	Parameters           []parameter
	Body                 content `yaml:"requestBody"`
	Responses            ordered[content]
}

type parameter struct {
	Ref                   string `yaml:"$ref"`
	Name, In, Description string
	Required              bool
	Schema                schema
}

// content is a request's body or a response.
type content struct {
	Ref      string `yaml:"$ref"`
	Required bool
	Types    ordered[struct{ Schema schema }] `yaml:"content"`
}

type schema struct {
	Ref                       string `yaml:"$ref"`
	Type, Format, Description string
	Nullable                  bool
	Enum, Required            []string
	Items                     *schema
	Properties                ordered[schema]
	AllOf                     []schema `yaml:"allOf"`
	OneOf                     []schema `yaml:"oneOf"`
}

// ordered is a YAML mapping that keeps its order, which becomes that of Kotlin's parameters.
type ordered[T any] []entry[T]

type entry[T any] struct {
	name  string
	value T
}

func (o *ordered[T]) UnmarshalYAML(node *yaml.Node) error {
	for pair := range slices.Chunk(node.Content, 2) {
		e := entry[T]{name: pair[0].Value}
		if err := pair[1].Decode(&e.value); err != nil {
			return err
		}
		*o = append(*o, e)
	}
	return nil
}

// resolve returns the component that a reference names, or itself if there is no reference.
func (o ordered[T]) resolve(ref string, itself T) T {
	for _, e := range o {
		if e.name == path.Base(ref) {
			return e.value
		}
	}
	return itself
}
