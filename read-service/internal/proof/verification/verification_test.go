package verification_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/read-service/internal/proof/verification"
	"github.com/wonjang/wonjang/read-service/internal/testrig"
	"github.com/wonjang/wonjang/shared/id"
)

func TestMain(m *testing.M) { testbed.Main(m) }

type scene struct {
	*testrig.Rig
	t *testing.T
}

func setup(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	s := scene{testrig.New(t), t}
	s.StartGenerations()
	return s
}

func (s scene) verify(v verification.Verification) (verification.Tally, map[string]string) {
	s.t.Helper()
	faults := map[string]string{}
	v.Pool, v.Store, v.Report = s.Reader, s.Store, func(f verification.Finding) { faults[f.Key] = f.Fault }
	require.NoError(s.t, v.Run(s.t.Context()))
	return v.Tally, faults
}

func (s scene) set(partition int, field string, value any) {
	s.t.Helper()
	require.NoError(s.t, s.Redis.HSet(s.t.Context(), fmt.Sprintf("wonjang:{%d}", partition%s.Now().Partitions), field, value).Err())
}

func (s scene) partitionOf(key string) int { return events.Partition(key, s.Now().Partitions) }

// account returns a new account, whose record is the ledger's as edit leaves it.
func (s scene) account(edit func(record string) string) string {
	_, account := s.AddCustomer()
	record := s.Load(account.String())
	s.set(s.partitionOf(record.Key), record.Key, edit(fmt.Sprintf("%d %d %s", record.Version, record.AsOf.UnixMicro(), record.State)))
	return record.Key
}

func replacing(old, with string) func(string) string {
	return func(record string) string { return strings.Replace(record, old, with, 1) }
}

// change moves an account on in the ledger, with no event.
func (s scene) change(key string) {
	account, _ := id.Parse[id.Account](key)
	s.Exec(`UPDATE accounts SET version = version + 1, status = 'frozen' WHERE id = $1`, account)
}

func (s scene) watermarksAt(at time.Time) {
	for partition := range s.Now().Partitions {
		s.set(partition, "watermark", at.UnixMicro())
	}
}

func TestEachFaultIsNamedAndMended(t *testing.T) {
	for name, sample := range map[string]int{"in full": 0, "by sample": 1000} {
		t.Run(name, func(t *testing.T) {
			s := setup(t)
			sound, missed, stray := s.account(replacing(`,"status"`, `, "status"`)), s.account(replacing("", "")), id.New[id.Account]().String()
			s.change(missed)
			s.set(s.partitionOf(stray), stray, "1 1 {}")
			s.set(s.partitionOf(sound)+1, sound, "1 1 {}")
			s.set(0, "junk", "")
			s.watermarksAt(s.Now().Now.Add(time.Hour))
			want := map[string]string{
				s.account(replacing(`"ledger_balance":0`, `"ledger_balance":7`)): "differs from the ledger, both at version 1",
				s.account(replacing(`}`, ``)):                                    "differs from the ledger, both at version 1",
				s.account(replacing("1 ", "9 ")):                                 "is ahead of the ledger: version 9, where the ledger has 1",
				s.account(replacing("1 ", "x ")):                                 "cannot be read",
				s.account(replacing("1 1", "1 4")):                               "is dated in the future, and would never be found stale",

				missed: "has missed a change: version 1, where the ledger has 2",
				sound:  fmt.Sprintf("is in partition %d, which is not its own", (s.partitionOf(sound)+1)%4),
				stray:  "is not in the ledger",
				"junk": "is not in the ledger",
			}

			for _, repair := range []bool{false, false, true} {
				tally, faults := s.verify(verification.Verification{Sample: sample, Repair: repair})
				assert.Equal(t, want, faults)
				assert.EqualValues(t, len(want), tally.Wrong)
			}
			_, faults := s.verify(verification.Verification{})
			assert.Empty(t, faults)
			for key := range want {
				if key != stray && key != "junk" {
					assert.JSONEq(t, s.Load(key).State, s.Seen(key).Records[key].State)
				}
			}
		})
	}
}

func TestLagIsNoFinding(t *testing.T) {
	s := setup(t)
	behind := s.account(replacing("", ""))
	s.watermarksAt(s.Now().Now)
	s.change(behind)
	tally, faults := s.verify(verification.Verification{Patience: time.Millisecond})
	assert.Empty(t, faults)
	assert.Equal(t, verification.Tally{Compared: 3, Absent: 2, Unjudged: 1}, tally)

	// Nor is a record from before its generation, which no reader takes for fresh.
	s.set(s.partitionOf(behind), behind, "1 1 {}")
	s.watermarksAt(s.Now().Now.Add(time.Hour))
	tally, _ = s.verify(verification.Verification{})
	assert.Equal(t, verification.Tally{Compared: 3, Absent: 3}, tally)
}

func TestEveryPageIsComparedAndASampleIsOfItsSize(t *testing.T) {
	s := setup(t)
	caller, _ := s.AddCustomer()
	s.Exec(`INSERT INTO accounts (id, owner_id, number) SELECT gen_random_uuid(), $1, n FROM generate_series(1, 1999) n`, caller.Customer)
	tally, _ := s.verify(verification.Verification{Repair: true})
	assert.Equal(t, verification.Tally{Compared: 2002, Absent: 2002}, tally)
	tally, _ = s.verify(verification.Verification{})
	assert.Equal(t, verification.Tally{Compared: 2002}, tally)
	tally, _ = s.verify(verification.Verification{Sample: 7})
	assert.Equal(t, verification.Tally{Compared: 7}, tally)

	s.Exec(`UPDATE ledger_state SET epoch = epoch + 1`)
	s.set(0, "junk", "")
	tally, _ = s.verify(verification.Verification{})
	assert.Equal(t, verification.Tally{Compared: 2002, Absent: 2002}, tally, "no reader uses another epoch's records")
}
