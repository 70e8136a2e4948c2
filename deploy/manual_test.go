package deploy_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	repository = os.DirFS("..")

	// The manual gives a path from the top, or from a service's internal folder.
	pathRoots = []string{".", "write-service/internal", "read-service/internal"}

	codeBlock      = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan       = regexp.MustCompile("`[^`]+`")
	link           = regexp.MustCompile(`\]\(([^)]+)\)`)
	heading        = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	wordWithASlash = regexp.MustCompile("[\\s`](?:\\./)?([a-z][\\w-]*)(/[\\w./-]*)")
)

// manual returns the text of the README and of every page under docs, by path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	names := []string{"README.md"}
	require.NoError(t, fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	pages := map[string]string{}
	for _, name := range names {
		text, err := fs.ReadFile(repository, name)
		require.NoError(t, err)
		pages[name] = string(text)
	}
	return pages
}

func prose(page string) string { return codeBlock.ReplaceAllString(page, "") }

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(prose(page), -1) {
		words := notInAnAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func inRepository(name string) bool {
	_, err := fs.Stat(repository, name)
	return err == nil
}

func TestEveryLinkInTheManualResolves(t *testing.T) {
	pages, anchorsOf := manual(t), map[string][]string{}
	for name, page := range pages {
		anchorsOf[name] = anchors(page)
	}
	for name, page := range pages {
		for _, match := range link.FindAllStringSubmatch(prose(page), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(match[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			assert.True(t, inRepository(target), "%s links to %s, which does not exist", name, target)
			if hasAnchor {
				assert.Contains(t, anchorsOf[target], anchor, "%s links to %s", name, match[1])
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	pages := manual(t)
	linked := []string{"README.md"}
	for _, match := range link.FindAllStringSubmatch(pages["README.md"], -1) {
		linked = append(linked, match[1])
	}
	for name := range pages {
		assert.Contains(t, linked, name, "the README does not link to %s", name)
	}
}

// Code in the manual also has routes, XML paths and files that a command creates. A word counts as
// a path of the repository if it names a Go file, or starts with a folder that holds Go code.
func TestEveryPathInTheManualExists(t *testing.T) {
	for name, page := range manual(t) {
		code := slices.Concat(codeBlock.FindAllString(page, -1), codeSpan.FindAllString(prose(page), -1))
		for _, match := range wordWithASlash.FindAllStringSubmatch(strings.Join(code, " "), -1) {
			folder, named := match[1], strings.TrimRight(match[1]+match[2], "./")
			if path.Ext(named) != ".go" && !isSourceFolder(folder) {
				continue
			}
			found := slices.ContainsFunc(pathRoots, func(root string) bool { return inRepository(path.Join(root, named)) })
			assert.True(t, found, "%s names %s, which does not exist", name, named)
		}
	}
}

func isSourceFolder(name string) bool {
	return inRepository(name+"/go.mod") || inRepository("write-service/internal/"+name) || inRepository("read-service/internal/"+name)
}
