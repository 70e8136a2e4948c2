package tables

import (
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
)

// inCommit lists the tables that a commit works on. Every batch, on every instance, locks table
// by table in this order, and row by row in the order of their ids, so no two can deadlock.
// They are written in this order too, so a table comes after those that it refers to.
var inCommit = []inBatch{
	backEndsInBatch, answersInBatch, vouchersInBatch,
	customersInBatch, devicesInBatch, deviceDetailsInBatch, accountsInBatch, recipientsInBatch, delegationsInBatch,
	transfersInBatch, reviewsInBatch, batchesInBatch, standingOrdersInBatch, breaksInBatch, importsInBatch, approvalsInBatch, openItemsInBatch, holdsInBatch, addressCountersInBatch,
}

// inBatch says what a batch does with one table.
type inBatch struct {
	lock  *load  // the rows that it locks, if any
	reads []load // the rows that it reads once it holds every lock

	write func(*pgx.Batch, book.Stage)
	// writeLast is for a table whose rows are not guarded by the batch's locks. It runs once, after every stage.
	writeLast func(*pgx.Batch, *book.Book)
}

// load is a query for the rows that commands have declared through some look-ups.
type load struct {
	lookups []book.Lookup
	queue   func(pipeline *pgx.Batch, b *book.Book, locking Locking)
}

// Locking is how QueueLocks treats rows that another transaction holds.
type Locking string

// The ways of locking.
const (
	Wait       Locking = ` ORDER BY id FOR NO KEY UPDATE`
	SkipLocked Locking = Wait + ` SKIP LOCKED`
	OnlyRead   Locking = ``
)

// Locked lists the look-ups whose rows are locked.
var Locked = func() (lookups []book.Lookup) {
	for _, table := range inCommit {
		if table.lock != nil {
			lookups = append(lookups, table.lock.lookups...)
		}
	}
	return lookups
}()

// QueueLocks adds the queries that lock a book's declared rows, and load them into it.
func QueueLocks(pipeline *pgx.Batch, b *book.Book, locking Locking) {
	for _, table := range inCommit {
		if table.lock != nil {
			table.lock.queue(pipeline, b, locking)
		}
	}
}

// QueueReads adds the queries for the rest of its declared rows, and comes after QueueLocks. A statement
// sees only what was committed when it started, so these see what a rival committed while this batch waited.
func QueueReads(pipeline *pgx.Batch, b *book.Book) {
	for _, table := range inCommit {
		for _, read := range table.reads {
			read.queue(pipeline, b, OnlyRead)
		}
	}
}

// QueueWrites comes after QueueTransactions, and adds the statements that store a book's other changes: a few for each table, however many rows.
func QueueWrites(pipeline *pgx.Batch, b *book.Book) {
	for _, stage := range b.Stages() {
		for _, table := range inCommit {
			if table.write != nil {
				table.write(pipeline, stage)
			}
		}
	}
	for _, table := range inCommit {
		if table.writeLast != nil {
			table.writeLast(pipeline, b)
		}
	}
}

// loadBy returns the query for an index's keys, which the rest of the query has as the array $1.
func loadBy[Key, RowKey comparable, Row any](index *book.Index[Key, Row], into *book.Table[RowKey, Row], from *Table[Row], rest string) load {
	return loadWith(index, into, from, rest, func(keys []Key) []any { return []any{keys} })
}

// loadWith is loadBy for keys that take more than one array.
func loadWith[Key, RowKey comparable, Row any](index *book.Index[Key, Row], into *book.Table[RowKey, Row], from *Table[Row], rest string, arguments func([]Key) []any) load {
	return load{[]book.Lookup{index}, func(pipeline *pgx.Batch, b *book.Book, locking Locking) {
		if keys := index.Wanted(b); len(keys) > 0 {
			queueLoad(pipeline, b, into, from, rest+string(locking), arguments(keys)...)
		}
	}}
}

func queueLoad[Key comparable, Row any](pipeline *pgx.Batch, b *book.Book, into *book.Table[Key, Row], from *Table[Row], rest string, args ...any) {
	pipeline.Queue(from.Select+rest, args...).Query(func(rows pgx.Rows) error {
		var fields []any
		for rows.Next() {
			row := new(Row)
			fields = from.appendFields(fields[:0], row)
			if err := rows.Scan(fields...); err != nil {
				return err
			}
			into.Load(b, row)
		}
		return rows.Err()
	})
}
