//go:build browser

package console_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestStaffSeeAKeysIDAndNotItsSecretInABrowser(t *testing.T) {
	s := shared(t)
	var said strings.Builder
	add := s.Command(t.Context(), sandbox.WriteProgram, "keys", "add", "route/alternate")
	add.Stderr = &said
	secret, err := add.Output()
	require.NoError(t, err, said.String())
	added := regexp.MustCompile(`(\w{24}) next`).FindStringSubmatch(said.String())[1]

	w := s.window()
	w.signIn(s.Operators[drive.Support].Token)
	for language, states := range map[string][2]string{"ko": {"사용 중", "사용 예정"}, "en": {"In use", "Not used yet"}} {
		w.open("/console/verifications?lang=" + language)
		shown := w.text("#bank-keys")
		assert.Contains(t, shown, states[0])
		assert.Regexp(t, added+`\s*`+states[1], shown)
		assert.NotContains(t, w.text("main"), strings.TrimSpace(string(secret)))
		w.photographWideAndNarrow("keys-" + language)
	}
}
