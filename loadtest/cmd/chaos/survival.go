package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// condition is how a bank on a cluster stands, between disasters.
type condition struct {
	epoch       int64
	reopenings  int      // by the bank itself, each with its proof
	generations []string // of the partitions in Redis
}

func (d *drill) readCondition(ctx context.Context) (c condition, err error) {
	var partitions int
	if err := d.onLedger(ctx, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, `SELECT epoch, partitions, (SELECT count(*) FROM audit_records WHERE action = 'mode.set' AND details -> 'proof' IS NOT NULL)
			FROM ledger_state`).Scan(&c.epoch, &partitions, &c.reopenings)
	}); err != nil {
		return c, err
	}
	redis, err := d.Cluster.OpenRedis(ctx)
	if err != nil {
		return c, err
	}
	defer redis.Close()
	for partition := range partitions {
		generation, err := redis.HGet(ctx, fmt.Sprintf("wonjang:{%d}", partition), "generation").Result()
		if err != nil {
			return c, err
		}
		c.generations = append(c.generations, generation)
	}
	return c, nil
}

// survival is what one disaster did to the bank.
type survival struct {
	pause      time.Duration // the longest in which no new transfer was acknowledged
	promotions int
	refused    int // transfers that were refused or not answered, and balances that were refused
	newEpoch   bool
	keptRedis  bool
}

func compare(before, after condition, history promise.History, from, to time.Time) survival {
	s := survival{promotions: after.reopenings - before.reopenings, newEpoch: after.epoch != before.epoch, keptRedis: slices.Equal(before.generations, after.generations)}
	within := func(call promise.Call) bool { return call.Answered.After(from) && call.Answered.Before(to) }
	acknowledged := []time.Time{from}
	for _, p := range history.Payments {
		for _, r := range p.Sends {
			switch {
			case !within(r.Call):
			case !r.Final():
				s.refused++
			case r.Told != nil && !r.Replayed:
				acknowledged = append(acknowledged, r.Answered)
			}
		}
	}
	for _, r := range history.Readings {
		if within(r.Call) && r.MinVersion == 0 && r.Status >= http.StatusInternalServerError { // a version that is not reached yet is rightly refused
			s.refused++
		}
	}
	slices.SortFunc(acknowledged, time.Time.Compare)
	for i, at := range acknowledged[1:] {
		s.pause = max(s.pause, at.Sub(acknowledged[i]))
	}
	return s
}

func (s survival) redis() string {
	if s.keptRedis {
		return "kept"
	}
	return "emptied"
}

// judge leaves the length of the pause to whoever reads it, since that depends on the machine.
func (s survival) judge(d disaster) (missed error) {
	for complaint, applies := range map[string]bool{
		"no promotion was proven": d.promotes && s.promotions == 0,
		"a new epoch began":       s.newEpoch,
		"Redis was emptied":       !s.keptRedis && !d.losesCopies,
		"requests were refused":   d.planned && s.refused > 0,
	} {
		if applies {
			missed = errors.Join(missed, fmt.Errorf("after %s, %s", d.description, complaint))
		}
	}
	return missed
}
