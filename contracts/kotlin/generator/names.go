package main

import (
	"slices"
	"strings"
)

var keywords = []string{"as", "class", "fun", "in", "interface", "is", "object", "package", "return", "val", "var", "when"}

func pascal(name string) string {
	var joined strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		joined.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return joined.String()
}

func camel(name string) string {
	name = strings.ToLower(name[:1]) + pascal(name)[1:]
	if slices.Contains(keywords, name) {
		return "`" + name + "`"
	}
	return name
}

// comment returns KDoc, or nothing for no text. Kotlin's comments nest, so the text may neither open nor close one.
func comment(indent, text string) string {
	text = strings.NewReplacer("/*", "/ *", "*/", "* /").Replace(strings.TrimSpace(text))
	switch {
	case text == "":
		return ""
	case !strings.Contains(text, "\n"):
		return indent + "/** " + text + " */\n"
	}
	body := indent + " * " + strings.ReplaceAll(text, "\n", "\n"+indent+" * ")
	return indent + "/**\n" + strings.ReplaceAll(body, "* \n", "*\n") + "\n" + indent + " */\n"
}
