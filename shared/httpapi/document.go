package httpapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"go.yaml.in/yaml/v3"
)

// operation is what an OpenAPI document lets one method of one path take.
type operation struct {
	query []string // the names of its parameters, in order
	body  bool
}

// pathTree holds a document's operations under the segments of their paths.
type pathTree struct {
	operations map[string]*operation // by method
	segments   map[string]*pathTree  // a path parameter is anySegment
}

const anySegment = "{}"

// find returns a request's operation, or nil. As in OpenAPI, a literal segment comes before a parameter.
func (t *pathTree) find(method, path string) *operation {
	if t == nil {
		return nil
	}
	if path = strings.TrimLeft(path, "/"); path == "" {
		return t.operations[method]
	}
	segment, rest, _ := strings.Cut(path, "/")
	if literal := t.segments[segment].find(method, rest); literal != nil {
		return literal
	}
	return t.segments[anySegment].find(method, rest)
}

// at returns the node of a path such as /v1/transfers/{id}, which it adds if need be.
func (t *pathTree) at(template string) *pathTree {
	for segment := range strings.SplitSeq(strings.Trim(template, "/"), "/") {
		if strings.HasPrefix(segment, "{") {
			segment = anySegment
		}
		if t.segments[segment] == nil {
			t.segments[segment] = newPathTree()
		}
		t = t.segments[segment]
	}
	return t
}

func newPathTree() *pathTree {
	return &pathTree{operations: map[string]*operation{}, segments: map[string]*pathTree{}}
}

// The parts of an OpenAPI document that say what a request may hold.
type (
	openAPI struct {
		Paths      map[string]pathItem
		Components struct{ Parameters map[string]parameter }
	}
	pathItem struct {
		Parameters                    []parameter
		Get, Post, Put, Patch, Delete *operationItem
	}
	operationItem struct {
		Parameters  []parameter
		RequestBody *struct{} `yaml:"requestBody"`
	}
	parameter struct {
		Ref      string `yaml:"$ref"`
		Name, In string
		Style    string
	}
)

// readOperations panics on a document that is not YAML, since each is compiled in.
func readOperations(text []byte) *pathTree {
	var document openAPI
	if err := yaml.Unmarshal(text, &document); err != nil {
		panic(fmt.Sprintf("the OpenAPI document cannot be read: %v", err))
	}
	tree := newPathTree()
	for template, path := range document.Paths {
		for method, item := range map[string]*operationItem{
			fiber.MethodGet: path.Get, fiber.MethodHead: path.Get, // Fiber answers HEAD wherever it answers GET
			fiber.MethodPost: path.Post, fiber.MethodPut: path.Put, fiber.MethodPatch: path.Patch, fiber.MethodDelete: path.Delete,
		} {
			if item != nil {
				tree.at(template).operations[method] = &operation{
					query: document.queryNames(slices.Concat(path.Parameters, item.Parameters)), body: item.RequestBody != nil,
				}
			}
		}
	}
	return tree
}

func (d openAPI) queryNames(parameters []parameter) (names []string) {
	for _, p := range parameters {
		if name, shared := strings.CutPrefix(p.Ref, "#/components/parameters/"); shared {
			p = d.Components.Parameters[name]
		}
		switch {
		case p.In == "query" && p.Style == "deepObject":
			names = append(names, p.Name+anyKey)
		case p.In == "query":
			names = append(names, p.Name)
		}
	}
	return names
}
