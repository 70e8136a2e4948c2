package seal

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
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

func TestPackingLosesNoCopy(t *testing.T) {
	t.Parallel()
	const newest, damaged, missing = 2005, 7, 1001
	folder := Folder(t.TempDir())
	copyOf := func(number int64) Signed {
		return Signed{Statement: fmt.Sprintf(`{"number":%d,"to":1}`, number), Signature: []byte{byte(number % 256)}}
	}
	put := func(number int64, text []byte) { require.NoError(t, os.WriteFile(folder.Path(number), text, 0o600)) }
	require.NoError(t, os.Mkdir(filepath.Dir(folder.Path(1)), 0o700))
	for number := int64(1); number <= newest; number++ {
		put(number, copyOf(number).Lines())
	}
	put(damaged, []byte("{"))
	require.NoError(t, os.Remove(folder.Path(missing)))
	readAll := func() {
		for number := int64(1); number <= newest; number++ {
			s, found, err := folder.Read(number)
			if !assert.NoError(t, err) { //nolint:testifylint // it runs on another goroutine too, which must not stop the test
				return
			}
			assert.Equal(t, number != missing, found, number)
			assert.Equal(t, number != missing && number != damaged, reflect.DeepEqual(s, copyOf(number)), number)
		}
	}
	files := func() int {
		all, err := filepath.Glob(filepath.Join(string(folder), "*", "*"))
		require.NoError(t, err)
		return len(all)
	}

	var workers sync.WaitGroup
	for range 2 {
		workers.Go(func() { assert.NoError(t, folder.packBefore(t.Context(), newest)) })
	}
	workers.Go(readAll)
	workers.Wait()
	put(1500, copyOf(1500).Lines()) // as a crash leaves it
	require.NoError(t, folder.packBefore(t.Context(), newest))
	assert.Equal(t, 2+1+6, files(), "two packs, the damaged copy, and those from 2000 on")
	for after, want := range map[int64]int64{0: 1, damaged - 1: damaged, missing - 1: missing + 1, 1999: 2000, newest: 0} {
		next, err := folder.After(after)
		require.NoError(t, err)
		assert.Equal(t, want, next, "after %d", after)
	}

	require.NoError(t, folder.unpack(1500))
	assert.Equal(t, 1+999+1+6, files())
	readAll()
}
