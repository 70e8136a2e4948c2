package main

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"
)

// scripts is the text of every migration, oldest first. It supplies what the catalogue
// cannot: comments, and the wording of views and functions, which each version of
// PostgreSQL prints in a way of its own.
type scripts string

func readScripts(dir fs.FS) (scripts, error) {
	names, _ := fs.Glob(dir, "*.sql") // the pattern is valid
	if len(names) == 0 {
		return "", errors.New("found no migrations: run this from the top of the repository")
	}
	var all strings.Builder
	for _, name := range names {
		text, err := fs.ReadFile(dir, name)
		if err != nil {
			return "", err
		}
		all.Write(text)
	}
	text := gooseDirective.ReplaceAllString(all.String(), "")
	for _, names := range tableRenamed.FindAllStringSubmatch(text, -1) { // so that a table keeps its comments
		text = strings.Replace(text, "CREATE TABLE "+names[1]+" ", "CREATE TABLE "+names[2]+" ", 1)
	}
	return scripts(text), nil
}

var (
	gooseDirective = regexp.MustCompile(`(?m)^-- \+goose .*\n`)
	tableRenamed   = regexp.MustCompile(`(?m)^ALTER TABLE (\w+) RENAME TO (\w+);`)

	// A view or a function ends after its quoted body, its atomic block, or else its first semicolon.
	definitionEnd = regexp.MustCompile(`(?sm)\A[^;]*?(\$\$.*?\$\$;|BEGIN ATOMIC.*?^END;|;)`)
)

// creations finds the statements that create or replace an object, each with the comment above it.
func (s scripts) creations(kind, name string) [][]int {
	pattern := `(?m)^((?:--.*\n)*)CREATE (?:OR REPLACE )?` + kind + ` (` + regexp.QuoteMeta(name) + `)\b`
	return regexp.MustCompile(pattern).FindAllStringSubmatchIndex(string(s), -1)
}

// comment returns the lines above the statement that first created an object.
func (s scripts) comment(kind, name string) string {
	found := s.creations(kind, name)
	if len(found) == 0 {
		return ""
	}
	return string(s[found[0][2]:found[0][3]])
}

// definition returns the newest definition of a view or a function, from its name onwards.
func (s scripts) definition(kind, name string) string {
	found := s.creations(kind, name)
	if len(found) == 0 {
		return ""
	}
	return definitionEnd.FindString(string(s[found[len(found)-1][4]:]))
}

// columnComment returns the comment at the end of the line that created or added a column.
func (s scripts) columnComment(table, column string) string {
	statements := regexp.MustCompile(`(?m)^(?:CREATE|ALTER) TABLE ` + regexp.QuoteMeta(table) + `\b.*(?:\n +.*)*`)
	line := regexp.MustCompile(`(?m)(?:^ +|\bADD )` + regexp.QuoteMeta(column) + ` +[a-z].*? (-- .*)`)
	for _, statement := range statements.FindAllString(string(s), -1) {
		if found := line.FindStringSubmatch(statement); found != nil {
			return found[1]
		}
	}
	return ""
}
