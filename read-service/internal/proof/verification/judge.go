package verification

import (
	"bytes"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

// A record can be dated a little after the database's clock, if that has stepped back.
const clockSteps = time.Minute

// verdict is how a record stands to the ledger. Each that is a fault completes a
// sentence about the record.
type verdict string

const (
	agrees  verdict = "agrees"
	absent  verdict = "absent"  // or too old to be served as fresh; reads go to the ledger
	lagging verdict = "lagging" // its events may still be on their way
)

func (v verdict) isFault() bool { return v != agrees && v != absent && v != lagging }

// ledgerRecord is a record from the ledger, and a time by which it was surely committed.
type ledgerRecord struct {
	readmodel.Record
	committedBy time.Time
}

// judge compares t with what Redis held before the ledger was read. That cannot rightly be newer than t.
func (t ledgerRecord) judge(seen projection.Snapshot) verdict {
	record, readable := seen.Records[t.Key]
	switch {
	case !seen.Holds(t.Key):
		return absent
	case !readable:
		return "cannot be read"
	case record.Version > t.Version:
		return verdict(fmt.Sprintf("is ahead of the ledger: version %d, where the ledger has %d", record.Version, t.Version))
	case record.AsOf.After(t.committedBy.Add(clockSteps)) && record.AsOf.After(seen.WatermarkOf(t.Key)):
		return "is dated in the future, and would never be found stale"
	}
	return t.judgeLater(seen)
}

// judgeLater compares t with what Redis held at any time. A record that is behind is at fault
// only once it claims a time by which the ledger had moved on.
func (t ledgerRecord) judgeLater(seen projection.Snapshot) verdict {
	record, readable := seen.Records[t.Key]
	switch {
	case !readable:
		return absent
	case record.Version == t.Version && !sameJSON(record.State, t.State):
		return verdict(fmt.Sprintf("differs from the ledger, both at version %d", t.Version))
	case record.Version >= t.Version:
		return agrees
	case record.AsOf.After(t.committedBy):
		return verdict(fmt.Sprintf("has missed a change: version %d, where the ledger has %d", record.Version, t.Version))
	case seen.WatermarkOf(t.Key).After(t.committedBy):
		return absent // it is from before its generation, so the watermark does not make it fresh
	}
	return lagging
}

// sameJSON ignores the order of members. Amounts stay below 2^53, so none is rounded.
func sameJSON(a, b string) bool {
	if a == b {
		return true
	}
	x, y := jsontext.Value(a), jsontext.Value(b)
	whole := jsontext.CanonicalizeRawFloats(false) // a reader refuses 1.0 as an amount
	return x.Canonicalize(whole) == nil && y.Canonicalize(whole) == nil && bytes.Equal(x, y)
}
