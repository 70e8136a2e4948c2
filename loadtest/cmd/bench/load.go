package main

import (
	"context"
	"slices"
	"sync"
	"time"
)

// maxConnections is above what a service queues, so that it is the service which refuses an overload.
const maxConnections = 2048

// openConnections is the least that arrive keeps open, so that a request does not wait in the generator for the answer to another.
const openConnections = 512

// load is a stream of one kind of request.
type load struct {
	address     string
	connections int
	write       func(into []byte) []byte // appends one request
	success     int                      // the status that counts
}

// over returns the load with another number of connections.
func (l load) over(connections int) load {
	l.connections = connections
	return l
}

func (l load) sendOne(c *connection, due time.Time, got *answers) {
	c.request = l.write(c.request[:0])
	reply := &c.reply
	if c.exchange() != nil {
		reply = nil
	}
	got.add(reply, l.success, time.Since(due))
}

// saturate sends on each connection as soon as its last request is answered.
func (l load) saturate(ctx context.Context, duration time.Duration) *answers {
	ctx, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	got := answers{started: time.Now()}
	var senders sync.WaitGroup
	for range l.connections {
		senders.Go(func() {
			c := connection{address: l.address}
			defer c.close()
			for ctx.Err() == nil {
				l.sendOne(&c, time.Now(), &got)
			}
		})
	}
	senders.Wait()
	return &got
}

// arrive has requests fall due at a steady rate, however slowly they are answered.
// Each takes the connection that was freed last, or waits for one. Its latency runs
// from when it was due, so falling behind cannot hide it.
func (l load) arrive(ctx context.Context, perSecond float64, duration time.Duration) *answers {
	var got answers
	var senders sync.WaitGroup
	var idle []chan time.Time
	l.connections = max(l.connections, openConnections)
	freed := make(chan chan time.Time, l.connections)
	for range l.connections {
		c, dues := connection{address: l.address}, make(chan time.Time, 1)
		c.open()
		idle = append(idle, dues)
		senders.Go(func() {
			defer c.close()
			for due := range dues {
				l.sendOne(&c, due, &got)
				freed <- dues
			}
		})
	}
	all := slices.Clone(idle)

	got.started = time.Now()
	gap := time.Duration(float64(time.Second) / perSecond)
	for due := got.started; due.Sub(got.started) < duration && ctx.Err() == nil; due = due.Add(gap) {
		if early := time.Until(due); early > 0 {
			time.Sleep(max(early, time.Millisecond))
		} else if -early > patience {
			got.add(nil, l.success, -early)
			continue
		}
		for len(freed) > 0 || len(idle) == 0 {
			idle = append(idle, <-freed)
		}
		idle[len(idle)-1] <- due
		idle = idle[:len(idle)-1]
	}
	for _, dues := range all {
		close(dues)
	}
	senders.Wait()
	return &got
}
