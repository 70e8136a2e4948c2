package batch

import (
	"slices"
	"sync"
	"time"
)

// maxPassedOver is how many batches may go ahead of a call that conflicts with them.
const maxPassedOver = 3

// NewOverlappingQueue is like NewQueue with one worker, except that a batch can let the next
// start before it has finished. To do so it calls allowOverlap, with a function that says
// which calls conflict with it, and so would only wait for its locks. At most two batches
// run at once. The second starts early only if at least minOverlap calls are free of conflict,
// since small batches cost more than the overlap saves. For the same reason a small batch may linger.
func NewOverlappingQueue[In, Out any](limits Limits, minOverlap int, run func(calls []*Call[In, Out], allowOverlap func(conflicts func(In) bool))) *Queue[In, Out] {
	q := &Queue[In, Out]{waiting: make(chan *Call[In, Out], limits.Waiting), stop: make(chan struct{})}
	q.workers.Go(func() {
		scheduler := scheduler[In, Out]{Queue: q, size: limits.Size, minOverlap: minOverlap}
		ahead := &startedBatch[In]{done: make(chan struct{})}
		close(ahead.done)
		for calls, open := scheduler.next(ahead); open; calls, open = scheduler.next(ahead) {
			current := &startedBatch[In]{done: make(chan struct{}), size: len(calls), started: time.Now()}
			allowed := make(chan func(In) bool, 1)
			var once sync.Once
			q.workers.Go(func() {
				defer close(current.done)
				run(calls, func(conflicts func(In) bool) { once.Do(func() { allowed <- conflicts }) })
				current.ended = time.Now()
			})
			select {
			case current.conflicts = <-allowed:
			case <-current.done:
			}
			<-ahead.done
			ahead = current
		}
	})
	return q
}

// startedBatch is a batch that the next one follows, once it has allowed an overlap or has finished.
type startedBatch[In any] struct {
	conflicts func(In) bool
	done      chan struct{}

	size           int
	started, ended time.Time // ended may be read once done is closed
}

// scheduler forms the batches. It holds the calls that have left the queue, and are in no batch yet.
type scheduler[In, Out any] struct {
	*Queue[In, Out]
	size, minOverlap int
	held             []*Call[In, Out] // oldest first; at most size
}

// next waits for the batch that is to follow another, or for the queue to close.
func (s *scheduler[In, Out]) next(ahead *startedBatch[In]) (calls []*Call[In, Out], open bool) {
	if ahead.conflicts != nil {
		calls = claim(s.overlapping(ahead))
	}
	for len(calls) == 0 {
		<-ahead.done
		if len(s.held) == 0 {
			select {
			case <-s.stop:
				return nil, false
			case first := <-s.waiting:
				s.held = append(s.held, first)
			}
		}
		s.linger(ahead)
		calls, s.held = claim(s.held), nil
	}
	return calls, true
}

// overlapping returns calls that can run beside a batch, or none if it finishes first.
func (s *scheduler[In, Out]) overlapping(ahead *startedBatch[In]) []*Call[In, Out] {
	var free, conflicting []*Call[In, Out]
	for {
		s.topUp()
		for _, call := range s.held[len(free)+len(conflicting):] {
			if !ahead.conflicts(call.In) {
				free = append(free, call)
			} else if conflicting = append(conflicting, call); call.passedOver == maxPassedOver {
				return nil
			}
		}
		if len(free) >= s.minOverlap {
			for _, call := range conflicting {
				call.passedOver++
			}
			s.held = conflicting
			return free
		}
		if len(s.held) == s.size {
			return nil
		}
		select {
		case <-ahead.done:
			return nil
		case call := <-s.waiting:
			s.held = append(s.held, call)
		}
	}
}

// topUp takes waiting calls from the queue, until a full batch is held.
func (s *scheduler[In, Out]) topUp() {
	for len(s.held) < s.size && len(s.waiting) > 0 {
		s.held = append(s.held, <-s.waiting)
	}
}

// claim returns the calls that their callers have not withdrawn, and keeps them from being withdrawn.
func claim[In, Out any](calls []*Call[In, Out]) []*Call[In, Out] {
	return slices.DeleteFunc(calls, func(call *Call[In, Out]) bool { return !call.claimed.CompareAndSwap(false, true) })
}
