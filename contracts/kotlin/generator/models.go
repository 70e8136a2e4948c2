package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// declare adds a class for an object or an enum. Any other schema needs none.
func (g *generator) declare(name string, s schema) {
	if g.named[name] || !s.isClass() {
		return
	}
	g.named[name] = true
	if s.Enum != nil {
		g.models.WriteString(enum(name, s))
		return
	}
	var members strings.Builder
	properties, required := g.flatten(s)
	for _, p := range properties {
		kind := g.typeOf(p.value, name+pascal(p.name))
		if p.value.Nullable || !slices.Contains(required, p.name) {
			kind += "? = null"
		}
		fmt.Fprintf(&members, "%s    @SerialName(%q) val %s: %s,\n", comment("    ", p.value.Description), p.name, camel(p.name), kind)
	}
	fmt.Fprintf(&g.models, "\n%s@Serializable\ndata class %s(\n%s)\n", comment("", s.Description), name, &members)
}

func (s schema) isClass() bool { return s.Enum != nil || s.Properties != nil || s.AllOf != nil }

// enum wraps a string, since a reply may gain values that an enum class would fail on.
func enum(name string, s schema) string {
	var values strings.Builder
	for _, value := range s.Enum {
		fmt.Fprintf(&values, "        val %s = %s(%q)\n", strings.ToUpper(value), name, value)
	}
	return fmt.Sprintf("\n%s@Serializable\n@JvmInline\nvalue class %s(val value: String) {\n    override fun toString() = value\n\n    companion object {\n%s    }\n}\n",
		comment("", s.Description), name, &values)
}

// flatten returns an object's members, with those of all its parts.
func (g *generator) flatten(s schema) (properties ordered[schema], required []string) {
	s = g.Components.Schemas.resolve(s.Ref, s)
	for _, part := range s.AllOf {
		more, alsoRequired := g.flatten(part)
		properties, required = append(properties, more...), append(required, alsoRequired...)
	}
	return append(properties, s.Properties...), append(required, s.Required...)
}

// typeOf returns a schema's Kotlin type. An object that has no name of its own is declared under the one given.
func (g *generator) typeOf(s schema, name string) string {
	if s.Ref != "" {
		if s, name = g.Components.Schemas.resolve(s.Ref, s), path.Base(s.Ref); s.isClass() {
			return name
		}
	}
	switch {
	case len(s.Properties) == 2 && s.Properties[0].name == "items" && s.Properties[1].name == "next_cursor":
		return "Page<" + g.typeOf(*s.Properties[0].value.Items, name+"Item") + ">"
	case s.Properties != nil || s.AllOf != nil:
		g.declare(name, s)
		return name
	case s.Type == "array":
		return "List<" + g.typeOf(*s.Items, name+"Item") + ">"
	case s.Format == "date-time":
		return "Instant"
	case s.Format == "int64":
		return "Long"
	}
	plain, known := map[string]string{"string": "String", "integer": "Int", "boolean": "Boolean"}[s.Type]
	if !known {
		g.err = fmt.Errorf("%s has no Kotlin type", name)
	}
	return plain
}
