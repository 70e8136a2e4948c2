package keyfile_test

import (
	"crypto/ed25519"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/keyfile"
)

var line = keyfile.Line("is too short", func(secret string) bool { return len(secret) >= 8 && !strings.Contains(secret, " ") })

func secret(n int) keyfile.Key { return keyfile.OfSecret(fmt.Appendf(nil, "hush-hush-hush-%d", n)) }

func pair(n int) keyfile.Key {
	return keyfile.OfPrivate(ed25519.NewKeyFromSeed(fmt.Appendf(nil, "%032d", n)))
}

// steps returns a ring after each step of two rotations and a half, so the last has a key in every state.
func steps(t *testing.T, key func(int) keyfile.Key) []keyfile.Ring {
	t.Helper()
	rings := []keyfile.Ring{keyfile.RingOf(key(0))}
	last := func() keyfile.Ring { return rings[len(rings)-1] }
	then := func(ring keyfile.Ring, err error) {
		require.NoError(t, err)
		rings = append(rings, ring)
	}
	then(last().Add(key(1)))
	then(last().Activate(""))
	then(last().Retire("", 41))
	then(last().Add(key(2)))
	then(last().Activate(""))
	then(last().Add(key(3)))
	return rings
}

func states(ring keyfile.Ring) (said []string) {
	for _, key := range ring.Keys {
		said = append(said, fmt.Sprint(key.ID, " ", key.State, " ", key.Last))
	}
	return said
}

func TestAFileHoldsItsRingAndNoSecretThatItDoesNotNeed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		format  keyfile.Format
		key     func(int) keyfile.Key
		secrets int
	}{{line, secret, 3}, {line.KeepingRetired(), secret, 4}, {keyfile.PrivatePEM, pair, 3}, {keyfile.PublicPEM, pair, 0}} {
		var read keyfile.Ring
		for _, ring := range steps(t, c.key) {
			var err error
			read, err = c.format.Parse([]byte("\uFEFF" + strings.ReplaceAll(string(c.format.Write(ring)), "\n", "\r\n")))
			require.NoError(t, err)
			assert.Equal(t, states(ring), states(read))
			assert.Equal(t, ring.Step, read.Step)
		}
		for _, key := range read.Keys {
			if key.Secret != nil {
				c.secrets--
			}
		}
		assert.Zero(t, c.secrets)
		retired := read.In(keyfile.Retired)[0]
		assert.Equal(t, []bool{true, false, false}, []bool{retired.Covers(41), retired.Covers(42), read.Accepts(retired.ID)})
	}
	_, err := keyfile.PublicPEM.Parse(keyfile.PrivatePEM.Write(keyfile.RingOf(pair(0))))
	require.EqualError(t, err, "is not an Ed25519 public key in PEM")
}

func TestAFileThatIsCutShortOrChangedIsRefusedAndNotQuoted(t *testing.T) {
	t.Parallel()
	text := strings.TrimSpace(string(line.Write(steps(t, secret)[6])))
	damaged := []string{
		strings.Replace(text, "hush-2", "hush-9", 1), strings.Replace(text, " previous", " active", 1),
		strings.Replace(text, " active", " next", 1), strings.Replace(text, " next", " nxet", 1), "# wonjang-keys-1 step 1\n\n# end",
	}
	for length := range len(text) {
		damaged = append(damaged, text[:length])
	}
	for _, each := range damaged {
		_, err := line.Parse([]byte(each))
		require.Error(t, err, each)
		assert.NotContains(t, err.Error(), "hush")
	}
}

func TestAStepOutOfOrderIsRefused(t *testing.T) {
	t.Parallel()
	rings := steps(t, secret)
	refusal := func(_ keyfile.Ring, err error) string { return fmt.Sprint(err) }
	assert.Contains(t, refusal(rings[0].Activate("")), "there is no next key")
	assert.Contains(t, refusal(rings[1].Retire("", 0)), "there is no previous key")
	assert.Contains(t, refusal(rings[1].Add(secret(7))), "has been added already")
	assert.Contains(t, refusal(rings[2].Retire(secret(1).ID, 0)), "is active")
	assert.Contains(t, refusal(rings[3].Activate(secret(0).ID)), "is retired")
	assert.Contains(t, refusal(rings[3].Add(secret(0))), "has been added before")
	assert.Contains(t, refusal(rings[3].Activate("c0ffee")), "no key has that id")

	back, err := rings[2].Activate(secret(0).ID)
	require.NoError(t, err)
	assert.Equal(t, []string{secret(0).ID + " active 0", secret(1).ID + " previous 0"}, states(back))
	unused, err := rings[1].Retire(secret(1).ID, 41)
	require.NoError(t, err)
	assert.Equal(t, secret(1).ID+" retired 0", states(unused)[1], "it has signed nothing")
}

func isRefused(c require.TestingT, path string) bool {
	families, err := prometheus.DefaultGatherer.Gather()
	require.NoError(c, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if family.GetName() == "wonjang_file_refused" && metric.GetLabel()[0].GetValue() == path {
				return metric.GetGauge().GetValue() == 1
			}
		}
	}
	return false
}

func TestAWatchedFileMovesOnlyForwards(t *testing.T) {
	t.Parallel()
	rings, dir := steps(t, secret), t.TempDir()
	path := filepath.Join(dir, "secret")
	swap := func(text []byte) { // as Kubernetes does
		version, link := t.TempDir(), filepath.Join(dir, "..data_tmp")
		require.NoError(t, os.WriteFile(filepath.Join(version, "secret"), text, 0o600))
		require.NoError(t, os.Symlink(version, link))
		require.NoError(t, os.Rename(link, filepath.Join(dir, "..data")))
	}
	swap(line.Write(rings[0]))
	require.NoError(t, os.Symlink(filepath.Join("..data", "secret"), path))
	file, err := keyfile.Open("test", path, line)
	require.NoError(t, err)
	go file.Watch(t.Context(), slog.New(slog.DiscardHandler))
	await := func(refused bool) {
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			assert.Equal(c, refused, isRefused(c, path))
			assert.Equal(c, states(rings[3]), states(file.Ring()))
		}, time.Minute, 20*time.Millisecond)
	}

	for _, bad := range [][]byte{line.Write(rings[4])[:90], line.Write(rings[2]), line.Write(keyfile.RingOf(secret(9)))} {
		swap(line.Write(rings[3]))
		await(false)
		swap(bad)
		await(true)
	}
}
