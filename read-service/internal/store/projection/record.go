package projection

import (
	"strconv"
	"strings"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
)

// recordText returns a record as Redis has it: "version known-at state". Times are microseconds since 1970.
func recordText(version int64, knownAt time.Time, state []byte) []byte {
	text := strconv.AppendInt(make([]byte, 0, 32+len(state)), version, 10)
	text = strconv.AppendInt(append(text, ' '), max(knownAt.UnixMicro(), 0), 10)
	return append(append(text, ' '), state...)
}

// parseRecord reads what recordText wrote.
func parseRecord(key, record string) (readmodel.Record, bool) {
	versionText, rest, _ := strings.Cut(record, " ")
	knownAt, state, complete := strings.Cut(rest, " ")
	version, err := strconv.ParseInt(versionText, 10, 64)
	return readmodel.Record{Key: key, Version: version, AsOf: parseTime(knownAt), State: state}, complete && err == nil
}

func parseTime(text string) time.Time {
	micros, _ := strconv.ParseInt(text, 10, 64) // anything else is 1970, and so is too old to use
	return time.UnixMicro(micros)
}
