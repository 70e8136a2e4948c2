package internal

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inspect visits the syntax of every source file of the service that is not a test.
func inspect(t *testing.T, visit func(path string, node ast.Node)) {
	t.Helper()
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			for node := range ast.Preorder(file) {
				visit(filepath.ToSlash(path), node)
			}
		}
		return err
	}))
}

func TestEveryCommandIsListed(t *testing.T) {
	t.Parallel()
	var listed, defined []string
	for _, command := range Commands {
		listed = append(listed, strings.TrimPrefix(fmt.Sprintf("%T", command), "*"))
	}
	inspect(t, func(path string, node ast.Node) {
		method, ok := node.(*ast.FuncDecl)
		if ok && method.Recv != nil && method.Name.Name == "Decide" && types.ExprString(method.Type.Params.List[0].Type) == "*book.Book" {
			defined = append(defined, filepath.Base(filepath.Dir(path))+"."+strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*"))
		}
	})
	assert.ElementsMatch(t, defined, listed)
}

func TestSQLIsOnlyInTheStore(t *testing.T) {
	t.Parallel()
	sql, inStore := regexp.MustCompile(`\b(SELECT|INSERT INTO|UPDATE|DELETE FROM|WHERE|ORDER BY) `), 0
	inspect(t, func(path string, node ast.Node) {
		switch literal, ok := node.(*ast.BasicLit); {
		case !ok || !sql.MatchString(literal.Value):
		case strings.HasPrefix(path, "../internal/store/"):
			inStore++
		default:
			t.Errorf("%s has SQL: %s", path, literal.Value)
		}
	})
	assert.Positive(t, inStore, "SQL is not being recognised")
}
