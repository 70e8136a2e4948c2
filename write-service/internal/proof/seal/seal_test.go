package seal

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACheckpointFollowsOnlyItsOwnChain(t *testing.T) {
	t.Parallel()
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	after := func(c Checkpoint, rows int64) Checkpoint {
		next, err := c.Next(key, c.To+10, []sealedrows.Digest{{Rows: rows}}, time.Now())
		require.NoError(t, err)
		return next
	}
	first, rival := after(Checkpoint{}, 1), after(Checkpoint{}, 2)
	assert.True(t, first.Follows(Link{}))
	assert.True(t, after(first, 1).Follows(first.Link()))
	assert.False(t, after(rival, 1).Follows(first.Link()))
}

func TestAFolderFindsTheNextCopyPastGapsAndOtherFiles(t *testing.T) {
	t.Parallel()
	folder := Folder(t.TempDir())
	for _, number := range []int64{1, 3, 9999, 30_000} {
		require.NoError(t, folder.add(Checkpoint{Number: number}))
	}
	for _, other := range []string{"README", "000000/.0000000002.jsonl123", "000000/0000000004.jsonl.bak", "000000/0000020000.jsonl"} {
		require.NoError(t, os.WriteFile(filepath.Join(string(folder), other), nil, 0o600))
	}
	for after, want := range map[int64]int64{0: 1, 1: 3, 3: 9999, 9999: 30_000, 30_000: 0} {
		next, err := folder.After(after)
		require.NoError(t, err)
		assert.Equal(t, want, next, "after %d", after)
	}
}

func TestARetiredKeySignsNoLaterCheckpointOrArchive(t *testing.T) {
	t.Parallel()
	_, old, _ := ed25519.GenerateKey(nil)
	_, fresh, _ := ed25519.GenerateKey(nil)
	keys, err := keyfile.RingOf(keyfile.OfPrivate(old)).Add(keyfile.OfPrivate(fresh))
	require.NoError(t, err)
	keys, err = keys.Activate("")
	require.NoError(t, err)
	keys, err = keys.Retire("", 2)
	require.NoError(t, err)
	keys, err = keyfile.PublicPEM.Parse(keyfile.PublicPEM.Write(keys))
	require.NoError(t, err)

	noRows := slices.Repeat([]sealedrows.Digest{{SHA256: fmt.Sprintf("%x", sha256.Sum256(nil))}}, sealedrows.TableCount)
	check := func(header ed25519.PrivateKey, signers ...ed25519.PrivateKey) error {
		signed, err := Sign(header, archiveHeader{Format: archiveFormat, First: 1, Last: int64(len(signers))})
		require.NoError(t, err)
		archive, last := signed.Lines(), Checkpoint{}
		for _, key := range signers {
			last, err = last.Next(key, last.To+10, noRows, time.Now())
			require.NoError(t, err)
			archive = append(archive, last.Signed.Lines()...)
		}
		return new(ArchiveContents).Check(t.Context(), keys, bytes.NewReader(archive))
	}
	require.NoError(t, check(old, old, old))
	require.NoError(t, check(fresh, old, old, fresh))
	require.NoError(t, check(fresh, fresh, old, fresh), "workers change over at different moments")
	assert.Regexp(t, `checkpoint 3, and was signed with the key \w+, which was retired after checkpoint 2`, check(fresh, old, old, old))
	assert.Regexp(t, `its header was signed with the key \w+, which was retired`, check(old, old, old, fresh))
}
