package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
)

// result is one of the things that an operation can give. Each has a function of its own.
type result struct {
	suffix, kind string
	read         string // the Kotlin that gets it from the reply
	accept       string
}

// payload is one of the bodies that an operation can take. Each has an overload of its own.
type payload struct {
	declaration, value string
	optional           bool
}

// api returns a class with the document's operations.
func (g *generator) api(name string) string {
	var functions strings.Builder
	for _, route := range g.Paths {
		for _, method := range route.value {
			for _, gives := range g.results(method.value) {
				for _, takes := range g.payloads(method.value) {
					functions.WriteString(g.function(strings.ToUpper(method.name), route.name, method.value, takes, gives))
				}
			}
		}
	}
	return fmt.Sprintf("\n%sclass %s internal constructor(private val server: String, private val transport: Transport) {%s}\n",
		comment("", g.Info.Description), name, &functions)
}

func (g *generator) function(method, route string, op operation, takes payload, gives result) string {
	var required, optional, segments []string
	notes := op.Summary + ".\n\n" + op.Description
	passed := map[string][]string{}
	for _, p := range op.Parameters {
		if p = g.Components.Parameters.resolve(p.Ref, p); p.Name == "Accept-Language" || p.Name == "Accept" {
			continue // the session gives the first, and the function's name the second
		}
		name, kind := camel(p.Name), g.typeOf(p.Schema, op.ID+pascal(p.Name))
		if p.Required {
			required = append(required, name+": "+kind)
		} else {
			optional = append(optional, name+": "+kind+"? = null")
		}
		passed[p.In] = append(passed[p.In], fmt.Sprintf("%q to %s", p.Name, name))
		if p.Description != "" {
			notes = strings.TrimSpace(notes) + "\n@param " + name + " " + p.Description
		}
	}
	if takes.optional {
		optional = append(optional, takes.declaration)
	} else if takes.declaration != "" {
		required = append(required, takes.declaration)
	}
	if gives.accept != "" {
		passed["header"] = append(passed["header"], fmt.Sprintf("%q to %q", "Accept", gives.accept))
	}
	for segment := range strings.SplitSeq(route[1:], "/") {
		if name, isParameter := strings.CutPrefix(segment, "{"); isParameter {
			segments = append(segments, camel(strings.TrimSuffix(name, "}")))
		} else {
			segments = append(segments, `"`+segment+`"`)
		}
	}
	list := func(items []string) string { return strings.Join(items, ", ") }
	return fmt.Sprintf("\n%s    suspend fun %s(%s): %s = transport.exchange(\n        request(%q, server, listOf(%s), mapOf(%s), mapOf(%s), %s),\n    ) { %s }\n",
		comment("    ", notes), op.ID+gives.suffix, list(slices.Concat(required, optional)), gives.kind,
		method, list(segments), list(passed["query"]), list(passed["header"]), takes.value, gives.read)
}

func (g *generator) payloads(op operation) (all []payload) {
	if op.Body.Types == nil {
		return []payload{{value: "null"}}
	}
	for _, media := range op.Body.Types {
		takes := payload{declaration: "file: okhttp3.RequestBody", value: "file"}
		if media.name == jsonType {
			kind := g.typeOf(media.value.Schema, pascal(op.ID)+"Request")
			if takes = (payload{declaration: "body: " + kind, value: "jsonBody(" + kind + ".serializer(), body)"}); !op.Body.Required {
				takes = payload{"body: " + kind + "? = null", "body?.let { " + takes.value + " }", true}
			}
		}
		all = append(all, takes)
	}
	return slices.Compact(all)
}

// results reads an operation's first success. Any others have the same form. A stream gives none, since App.watchAccounts reads it.
func (g *generator) results(op operation) (all []result) {
	success := op.Responses[0].value
	success = g.Components.Responses.resolve(success.Ref, success)
	if success.Types == nil {
		return []result{{kind: "Unit", read: "if (it.status != " + op.Responses[0].name + ") throw it.problem()"}}
	}
	for _, media := range success.Types {
		switch media.name {
		case streamType:
		case jsonType:
			all = append(all, g.jsonResults(op, media.value.Schema)...)
		default:
			all = append(all, result{"As" + pascal(path.Base(media.name)), "ByteArray", fmt.Sprintf("it.file(%q)", media.name), media.name})
		}
	}
	return all
}

func (g *generator) jsonResults(op operation, s schema) (all []result) {
	forms := s.OneOf
	if forms == nil {
		forms = []schema{s}
	}
	for i, form := range forms {
		kind := g.typeOf(form, pascal(op.ID)+"Reply")
		gives := result{kind: kind, read: "it.decode(" + kind + ".serializer())"}
		if item, isPage := strings.CutPrefix(kind, "Page<"); isPage {
			gives.read = "it.decode(Page.serializer(" + strings.TrimSuffix(item, ">") + ".serializer()))"
		}
		if i > 0 {
			gives.suffix = "As" + kind
		}
		all = append(all, gives)
	}
	return all
}
