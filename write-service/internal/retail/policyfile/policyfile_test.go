package policyfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
)

func TestAnAmountIsNeverReadAsOctal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "policy.yaml")
	for _, text := range []string{
		`fees: [{currency: USD, fee: 0_50}]`,
		`tiers: {teen: {per_transfer: 0100000, daily: 300000}}`,
		`profiles: {p: {rules: [{name: r, grade: block, amount_from: {USD: 0_50}}]}}`,
		`profiles: {p: {rules: [{name: r, grade: block, amount_from: 0500}]}}`,
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := policyfile.Load(path)
		require.ErrorContains(t, err, "must not start with 0", text)
	}

	sound := "fees: [{currency: USD, fee: 0_05}]\nblock_list: {recipients: [{bank_code: 020, account_number: 0123456}]}"
	require.NoError(t, os.WriteFile(path, []byte(sound), 0o600))
	policy, err := policyfile.Load(path)
	require.NoError(t, err)
	assert.EqualValues(t, 5, *policy.Fees[0].Fee)
}
