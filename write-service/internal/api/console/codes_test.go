package console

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

// codesIn returns what a pattern finds in the write service's source, in files whose paths start in one of some ways.
func codesIn(t *testing.T, pattern string, starts ...string) (codes []string) {
	t.Helper()
	internal, find := os.DirFS("../.."), regexp.MustCompile(pattern)
	require.NoError(t, fs.WalkDir(internal, ".", func(name string, _ fs.DirEntry, err error) error {
		wanted := slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
		if err != nil || !wanted || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(internal, name)
		for _, match := range find.FindAllSubmatch(source, -1) {
			codes = append(codes, string(match[1]))
		}
		return err
	}))
	require.NotEmpty(t, codes, pattern)
	return codes
}

// A code that has no text would be shown as it is. The codes are read from the source, so a new one fails here.
func TestEveryCodeHasItsText(t *testing.T) {
	const model = "platform/opsmodel"
	const action = `"([a-z_]+\.[a-z_.]*[a-z])"`
	behindStaff := []string{"backoffice", "domain", "interbank", "retail/batch", "retail/onboarding", "retail/payment", "retail/pot", "retail/review", "retail/standingorder", "store", "worker", "api/console"}
	for groups, codes := range map[string][]string{
		"action":         slices.Concat(codesIn(t, `= \w+\([^"\n]*`+action, "backoffice/staff/usecases.go"), codesIn(t, `Does\(`+action+`, audit\.On`, behindStaff...)),
		"problem reason": slices.Concat(codesIn(t, `problem\.New\(problem\.\w+, "(\w+)"`, behindStaff...), codesIn(t, `object\("(\w+)"`, "domain/mode")),
		"approval":       codesIn(t, `Kind = "(\w+)"`, "domain/approval"),
		"posting":        codesIn(t, `Kind = "(\w+)"`, "domain/ledger"),
		"item":           codesIn(t, `(?:Kind|Cause) = "(\w+)"`, "domain/openitem"),
		"notification":   codesIn(t, `Kind = "(\w+)"`, "worker/notification"),
		"rail":           codesIn(t, `Rail = "(\w+)"`, "domain/transfer"),
		"attention":      codesIn(t, `Attention = "(\w+)"`, "domain/transfer"),
		"reason":         codesIn(t, `Reason = "(\w+)"`, "domain/transfer", "domain/standing"),
		"status":         slices.Concat(codesIn(t, ` (?:Account|Approval|Review)Status = "(\w+)"`, model), codesIn(t, `Status = "(\w+)"`, "worker/notification")),
		"order_status":   codesIn(t, `Status = "(\w+)"`, "domain/standing"),
		"limit_met":      codesIn(t, `Name = "(\w+)"`, "domain/limit"),
		"claim":          codesIn(t, ` ClaimStatus = "(\w+)"`, model),
		"break":          codesIn(t, `Status = "(\w+)"`, "interbank/reconcile"),
		"check":          codesIn(t, ` FindingCheck = "(\w+)"`, model),
	} {
		missing := slices.DeleteFunc(codes, func(code string) bool {
			return slices.ContainsFunc(strings.Fields(groups), func(group string) bool { return len(texts[group+"."+code]) == len(locales) })
		})
		assert.Empty(t, slices.Compact(slices.Sorted(slices.Values(missing))), "these have no text in the group %s", groups)
	}
}

func TestAComplaintIsTranslatedWithItsValues(t *testing.T) {
	assert.Equal(t, "500자 이내의 한 줄로 꼭 입력해야 합니다.", korean.complaint("This is required, and must be one line of at most 500 characters."))
	assert.Equal(t, "다음 중 하나여야 합니다: [fee other]", korean.complaint("This must be one of [fee other]."))
	assert.Empty(t, korean.complaint("This is odd."))
}
