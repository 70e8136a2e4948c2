package ratelimit

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/shared/batch"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const probeEvery = time.Second

//go:embed count.lua
var countLua string

var isShared = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "wonjang_rate_limits_shared", Help: "1 while this process counts rate limits together with the others, and 0 while it cannot reach Redis.",
}, nil) // a vector, so that a process with no rate limits has no value

// Shared is the counts that a service's instances keep together, in Redis.
type Shared struct {
	// Budget is the longest that a request waits for Redis. After one has, none does until Redis is quick again.
	Budget time.Duration

	redis   redis.UniversalClient
	service string
	log     *slog.Logger
	reports *batch.Queue[report, count]
	reached atomic.Bool
	serial  uint64 // of the last count; only the queue's one worker uses it
}

// report tells the shared count of some uses. Only the last can be refused, since the others have happened.
type report struct {
	key       string
	allowance Allowance
	uses      int32
	refusable bool
}

// count is the answer to a report: the time until the allowance is full again, and the wait of a use that is refused.
type count struct {
	owed, wait time.Duration
	serial     uint64 // rises in the order in which Redis answered, from 1
}

// NewShared returns a service's counts, which limiters use once Run has reached Redis.
func NewShared(client redis.UniversalClient, service string, log *slog.Logger) *Shared {
	s := &Shared{Budget: 200 * time.Millisecond, redis: client, service: service, log: log}
	s.reports = batch.NewQueue(batch.Limits{Waiting: 4096, Size: 256, Workers: 1}, s.send)
	return s
}

// Close waits for the round trip in progress. Stop the callers first.
func (s *Shared) Close() { s.reports.Close() }

// Run tries Redis every second until ctx ends, so that no request has to find out whether it is back.
func (s *Shared) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(s.log, "sharing rate limits with other instances through Redis")
	for ok := true; ok; ok = wait.For(ctx, probeEvery) {
		err := s.Probe()
		outage.Note(ctx, err)
		if err == nil {
			isShared.WithLabelValues().Set(1)
		} else {
			isShared.WithLabelValues().Set(0)
		}
	}
	return nil
}

// Probe tries Redis once, and has the limiters use it if that works.
func (s *Shared) Probe() error {
	_, err := s.add(report{key: s.keyOf("probe", "")})
	s.reached.Store(err == nil)
	return err
}

func (s *Shared) working() bool { return s != nil && s.reached.Load() }

func (s *Shared) keyOf(limiter string, caller any) string {
	return fmt.Sprintf("wonjang:rate:%s:%s:%.16x", s.service, limiter, sha256.Sum256(fmt.Append(nil, caller)))
}

func (s *Shared) add(r report) (count, error) {
	ctx, cancel := context.WithTimeout(context.Background(), s.Budget)
	defer cancel()
	answer, err := s.reports.Do(ctx, r)
	if err != nil {
		s.reached.Store(false)
	}
	return answer, err
}

// send gives the script's text each time, since a pipeline cannot load it when a new master lacks it.
func (s *Shared) send(calls []*batch.Call[report, count]) {
	ctx, cancel := context.WithTimeout(context.Background(), s.Budget)
	defer cancel()
	pipeline, replies := s.redis.Pipeline(), make([]*redis.Cmd, len(calls))
	for i, call := range calls {
		r := call.In
		replies[i] = pipeline.Eval(ctx, countLua, []string{r.key}, r.allowance.Every.Seconds()*1e6, r.allowance.Burst, r.uses, r.refusable)
	}
	_, _ = pipeline.Exec(ctx) // each reply has its own error
	for i, call := range calls {
		if times, err := replies[i].Int64Slice(); err != nil {
			call.Finish(count{}, fmt.Errorf("write to Redis: %w", err))
		} else {
			s.serial++
			call.Finish(count{owed: time.Duration(times[0]) * time.Microsecond, wait: time.Duration(times[1]) * time.Microsecond, serial: s.serial}, nil)
		}
	}
}
