package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/shared/wait"
)

// fault is a kind of blow. Its strike breaks something, and returns once that is mended.
type fault struct {
	name    string
	targets []target
	longest time.Duration
	strike  strike
}

type strike = func(context.Context, *round, blow) error

type target struct {
	name         string
	eachInstance bool
}

var (
	aWriter, aReader           = []target{{"write-service", true}}, []target{{"read-service", true}}
	aWritersLink, aReadersLink = []target{{"links of write-service", true}}, []target{{"links of read-service", true}}
	thePostgres, theNetwork    = []target{{name: "postgres"}}, []target{{name: "network"}}
	theRedis, theKafka         = []target{{name: "redis"}}, []target{{name: "kafka"}}
)

const (
	brief = 2 * time.Second
	// A long fault may outlast the freshness bound, a call to another bank and its
	// finality window, an idle transaction's timeout, and a consumer's session.
	long = 8 * time.Second
)

var faults = []fault{
	{"kill -9 of a write service", aWriter, brief, kill(writer)},
	{"pause of a write service", aWriter, long, pause(writer)},
	{"kill -9 of a read service", aReader, brief, kill(reader)},
	{"pause of a read service", aReader, long, pause(reader)},
	{"kill -9 of PostgreSQL", thePostgres, time.Second, kill(postgresServer)},
	{"pause of PostgreSQL", thePostgres, 2 * brief, pause(postgresServer)},
	{"kill -9 of Redis", theRedis, brief, killRedis},
	{"pause of Redis", theRedis, 2 * brief, pause(redisServer)},
	{"kill -9 of Kafka", theKafka, time.Second, kill(broker)},
	{"pause of Kafka", theKafka, 2 * brief, pause(broker)},
	{"kill -9 of the network", theNetwork, brief, kill(network)},
	{"pause of the network", theNetwork, 2 * brief, pause(network)},

	{"PostgreSQL's clock 9 hours ahead", theClock, 2 * brief, moveClock(9 * time.Hour)},
	{"PostgreSQL's clock 9 hours behind", theClock, 2 * brief, moveClock(-9 * time.Hour)},

	{"commits cancelled as they wait for a standby", thePostgres, brief, cancelCommits},
	{"a full disk under the tables", thePostgres, brief, fillDisk},
	{"a full disk under the WAL", thePostgres, time.Second, fillWALDisk},

	{"Redis flushed", theRedis, shortest, flushRedis},
	{"Redis rolled back", theRedis, 2 * brief, rollRedisBack},
	{"Kafka rolled back", theKafka, brief, rollKafkaBack},
	{"the topic lost", theKafka, shortest, loseTopic},
	{"Redis and Kafka lost together", append(theRedis, theKafka...), brief, loseRedisAndKafka},

	{"cut just before COMMIT", aWritersLink, brief, cutBeforeCommit},
	{"cut just after COMMIT", aWritersLink, brief, cutAfterCommit},
	{"cut of replies to senders", aWritersLink, brief, tamper(func(r *round, i int) *tap { return r.writers[i].fromClients.replies }, 0)},
	{"cut of a reader from PostgreSQL", aReadersLink, long, tamper(func(r *round, i int) *tap { return r.readers[i].toPostgres.requests }, 0)},
	{"cut of replies from Redis", aReadersLink, brief, tamper(func(r *round, i int) *tap { return r.readers[i].toRedis.replies }, 0)},
	{"delay of requests to Redis", aReadersLink, long, tamper(func(r *round, i int) *tap { return r.readers[i].toRedis.requests }, 100*time.Millisecond)},
	{"delay of a writer from PostgreSQL", aWritersLink, brief, tamper(func(r *round, i int) *tap { return r.writers[i].toPostgres.requests }, 300*time.Millisecond)},

	{"a bank that is slow", theNetwork, 2 * brief, behave("slow")},
	{"a bank that hangs", theNetwork, 2 * brief, behave("hang")},
	{"a bank that refuses", theNetwork, brief, behave("refuse")},
	{"a gateway that refuses inquiries", theNetwork, 2 * brief, behave("refuse_inquiries")},

	{"a rotation of every key", theKeys, shortest, rotateKeys},
}

type choosePart = func(r *round, instance int) *sandbox.Part

func writer(r *round, i int) *sandbox.Part         { return r.writers[i].Part }
func reader(r *round, i int) *sandbox.Part         { return r.readers[i].Part }
func postgresServer(r *round, _ int) *sandbox.Part { return r.Postgres.Part }
func redisServer(r *round, _ int) *sandbox.Part    { return r.Redis }
func broker(r *round, _ int) *sandbox.Part         { return r.Broker }
func network(r *round, _ int) *sandbox.Part        { return r.Network }

func kill(choose choosePart) strike  { return takeDown(choose, (*sandbox.Part).Kill) }
func pause(choose choosePart) strike { return takeDown(choose, (*sandbox.Part).Pause) }

func takeDown(choose choosePart, how func(*sandbox.Part)) strike {
	return func(ctx context.Context, r *round, b blow) error {
		part := choose(r, b.instance)
		if err := isUp(part); err != nil {
			return err
		}
		how(part)
		wait.For(ctx, b.lasts)
		return part.Start(ctx)
	}
}

// isUp keeps the mending of a fault from hiding that a process had exited by itself.
func isUp(part *sandbox.Part) error {
	if _, pid := part.Status(); pid == 0 {
		return fmt.Errorf("%s has exited by itself", part.Name)
	}
	return nil
}

// tamper delays all that passes a tap, or with no delay cuts every connection that uses it.
func tamper(choose func(r *round, instance int) *tap, delay time.Duration) strike {
	return func(ctx context.Context, r *round, b blow) error {
		return choose(r, b.instance).do(ctx, &mischief{picks: func([]byte) bool { return true }, delay: delay}, b.lasts)
	}
}

// cutBeforeCommit drops a batch's writes from its outbox row on, and COMMIT comes after that.
func cutBeforeCommit(ctx context.Context, r *round, b blow) error {
	return r.writers[b.instance].toPostgres.requests.do(ctx, &mischief{picks: func(request []byte) bool {
		return bytes.Contains(request, []byte(events.TransferChanged))
	}}, b.lasts)
}

// cutAfterCommit drops PostgreSQL's own word that it has inserted rows and committed
// them: the CommandComplete messages of a batch.
func cutAfterCommit(ctx context.Context, r *round, b blow) error {
	cut := &mischief{picks: func(reply []byte) bool {
		return bytes.Contains(reply, []byte("INSERT 0 ")) && bytes.Contains(reply, []byte("C\x00\x00\x00\x0bCOMMIT\x00"))
	}}
	err := r.writers[b.instance].toPostgres.replies.do(ctx, cut, b.lasts)
	r.watcher.noteCommitsLost(int(cut.hits.Load()))
	return err
}

func behave(mode string) strike {
	return func(ctx context.Context, r *round, b blow) error {
		if err := r.SetBankMode(ctx, usualBank, mode); err != nil {
			return err
		}
		wait.For(ctx, b.lasts)
		return r.SetBankMode(ctx, usualBank, "normal")
	}
}
