package batch

import (
	"slices"
	"sync"
	"time"
)

// maxPassedOver is how many batches may go ahead of a call that clashes with them.
const maxPassedOver = 3

// NewOverlappingQueue is like NewQueue with one worker, except that a batch can let
// the next start before it has finished. It does so by calling makeWay, with a
// function that says which calls would only wait for it. Two batches run at most,
// and the second starts early only if least calls have no such clash, since small
// batches cost more than the overlap saves. For the same reason a small batch may linger.
func NewOverlappingQueue[In, Out any](limits Limits, least int, run func(calls []*Call[In, Out], makeWay func(clashes func(In) bool))) *Queue[In, Out] {
	q := &Queue[In, Out]{waiting: make(chan *Call[In, Out], limits.Waiting), stop: make(chan struct{})}
	q.workers.Go(func() {
		line := line[In, Out]{Queue: q, size: limits.Size, least: least}
		ahead := &flight[In]{done: make(chan struct{})}
		close(ahead.done)
		for calls, open := line.next(ahead); open; calls, open = line.next(ahead) {
			f := &flight[In]{done: make(chan struct{}), size: len(calls), started: time.Now()}
			madeWay := make(chan func(In) bool, 1)
			var once sync.Once
			q.workers.Go(func() {
				defer close(f.done)
				run(calls, func(clashes func(In) bool) { once.Do(func() { madeWay <- clashes }) })
				f.ended = time.Now()
			})
			select {
			case f.clashes = <-madeWay:
			case <-f.done:
			}
			<-ahead.done
			ahead = f
		}
	})
	return q
}

// flight is a batch that has made way, or has finished.
type flight[In any] struct {
	clashes func(In) bool
	done    chan struct{}

	size           int
	started, ended time.Time // ended may be read once done is closed
}

// line holds the calls that have left the queue, and are in no batch yet.
type line[In, Out any] struct {
	*Queue[In, Out]
	size, least int
	held        []*Call[In, Out] // oldest first; at most size
}

// next waits for the batch that is to follow another, or for the queue to close.
func (l *line[In, Out]) next(ahead *flight[In]) (calls []*Call[In, Out], open bool) {
	if ahead.clashes != nil {
		calls = claim(l.beside(ahead))
	}
	for len(calls) == 0 {
		<-ahead.done
		if len(l.held) == 0 {
			select {
			case <-l.stop:
				return nil, false
			case first := <-l.waiting:
				l.held = append(l.held, first)
			}
		}
		l.linger(ahead)
		calls, l.held = claim(l.held), nil
	}
	return calls, true
}

// beside returns calls that can run beside a batch, or none if it finishes first.
func (l *line[In, Out]) beside(ahead *flight[In]) []*Call[In, Out] {
	var free, clashing []*Call[In, Out]
	for {
		l.topUp()
		for _, call := range l.held[len(free)+len(clashing):] {
			if !ahead.clashes(call.In) {
				free = append(free, call)
			} else if clashing = append(clashing, call); call.passedOver == maxPassedOver {
				return nil
			}
		}
		if len(free) >= l.least {
			for _, call := range clashing {
				call.passedOver++
			}
			l.held = clashing
			return free
		}
		if len(l.held) == l.size {
			return nil
		}
		select {
		case <-ahead.done:
			return nil
		case call := <-l.waiting:
			l.held = append(l.held, call)
		}
	}
}

func (l *line[In, Out]) topUp() {
	for len(l.held) < l.size && len(l.waiting) > 0 {
		l.held = append(l.held, <-l.waiting)
	}
}

// claim returns the calls that have not been withdrawn, which now cannot be.
func claim[In, Out any](calls []*Call[In, Out]) []*Call[In, Out] {
	return slices.DeleteFunc(calls, func(call *Call[In, Out]) bool { return !call.claimed.CompareAndSwap(false, true) })
}
