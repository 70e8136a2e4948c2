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
	none := &startedBatch[In]{done: make(chan struct{})}
	close(none.done)
	s := &scheduler[In, Out]{Queue: q, size: limits.Size, minOverlap: minOverlap, turn: make(chan struct{}, 1), latest: [2]*startedBatch[In]{none, none}}
	for worker := range s.latest {
		q.workers.Go(func() {
			for s.runNext(worker, run) {
			}
		})
	}
	return q
}

// startedBatch is a batch that the next one follows, once it has allowed an overlap or has finished.
type startedBatch[In any] struct {
	conflicts func(In) bool
	done      chan struct{}

	size           int
	started, ended time.Time // ended may be read once done is closed
}

// scheduler forms the batches of two workers. It holds the calls that have left the queue, and are in no batch yet.
type scheduler[In, Out any] struct {
	*Queue[In, Out]
	size, minOverlap int

	turn   chan struct{}        // a worker has it from when it looks for calls until its batch allows an overlap, or ends
	held   []*Call[In, Out]     // oldest first; at most size
	latest [2]*startedBatch[In] // of each worker
}

// runNext runs one batch, and reports whether the queue is still open.
func (s *scheduler[In, Out]) runNext(worker int, run func([]*Call[In, Out], func(func(In) bool))) bool {
	s.turn <- struct{}{}
	calls, open := s.next(s.latest[worker], s.latest[1-worker])
	if !open {
		<-s.turn
		return false
	}
	current := &startedBatch[In]{done: make(chan struct{}), size: len(calls), started: time.Now()}
	s.latest[worker] = current
	var once sync.Once
	run(calls, func(conflicts func(In) bool) {
		once.Do(func() {
			current.conflicts = conflicts
			<-s.turn
		})
	})
	current.ended = time.Now()
	close(current.done)
	once.Do(func() { <-s.turn })
	return true
}

// next waits for the batch that is to follow a worker's own and the other worker's, or for the queue to close.
func (s *scheduler[In, Out]) next(own, other *startedBatch[In]) (calls []*Call[In, Out], open bool) {
	select {
	case <-other.done:
	default:
		calls = claim(s.overlapping(other))
	}
	for len(calls) == 0 {
		<-other.done
		if len(s.held) == 0 {
			select {
			case <-s.stop:
				return nil, false
			case first := <-s.waiting:
				s.held = append(s.held, first)
			}
		}
		if own.started.After(other.started) {
			s.linger(own)
		} else {
			s.linger(other)
		}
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
