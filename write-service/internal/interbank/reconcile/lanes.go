package reconcile

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// tally counts the bookings of a file's lines, as they are matched.
type tally struct{ agreed, inBreaks atomic.Int64 }

// matchStaged matches all of a file's lines. Each lane goes at its own pace, and the next batch is fetched meanwhile.
func (m *matcher) matchStaged(ctx context.Context, staged *stage) (*tally, error) {
	var counted tally
	var toLane [lanes]chan []rail.BookedLine
	group, untilFailure := errgroup.WithContext(ctx)
	for lane := range toLane {
		toLane[lane] = make(chan []rail.BookedLine, 1)
		group.Go(func() error {
			for lines := range toLane[lane] {
				verdicts, err := m.matchLane(ctx, m.claim(lines), lines)
				if err != nil {
					return err
				}
				counted.agreed.Add(int64(countAgreed(lines, verdicts)))
				counted.inBreaks.Add(int64(countWhere(lines, verdicts, func(v verdict) bool { return v.hasBreak })))
			}
			return nil
		})
	}
	group.Go(func() error {
		for _, lane := range toLane {
			defer close(lane)
		}
		return staged.eachBatch(ctx, func(lines []rail.BookedLine) error {
			for lane := range toLane {
				select {
				case toLane[lane] <- slices.DeleteFunc(slices.Clone(lines), func(line rail.BookedLine) bool { return laneOf(line.Reference) != lane }):
				case <-untilFailure.Done():
					return untilFailure.Err()
				}
			}
			return nil
		})
	})
	return &counted, group.Wait()
}

// claim marks a batch of lines as those of the statement being matched, and returns their references.
func (m *matcher) claim(lines []rail.BookedLine) (references []string) {
	for i := range lines {
		lines[i].Statement = m.statement
		if m.isFetching() {
			lines[i].FetchedTimes = lines[i].Times
		}
	}
	return slices.Compact(referencesOf(lines))
}

// countAgreed returns how many of some lines' bookings agree with the books.
func countAgreed(lines []rail.BookedLine, verdicts map[string]verdict) int {
	return countWhere(lines, verdicts, func(v verdict) bool { return v.finding == agreed })
}

func countWhere(lines []rail.BookedLine, verdicts map[string]verdict, counts func(verdict) bool) (count int) {
	for _, line := range lines {
		if counts(verdicts[line.Reference]) {
			count += line.Times
		}
	}
	return count
}
