package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	kafkago "github.com/segmentio/kafka-go"
)

const (
	// A fetch that outlasts requestTimeout is repeated whole, so it is kept small. That bounds memory too:
	// kafka-go takes 64 KiB for every batch in a fetch, and most batches are one short message.
	maxFetchBytes = 64 << 10
	maxFetchWait  = 500 * time.Millisecond
)

type record struct {
	Position
	payload []byte
	headers []kafkago.Header
}

// partitionLog reads one partition.
type partitionLog struct {
	client    *kafkago.Client
	topic     string
	partition int
}

// readAfter returns the records that follow last. If last is zero or no longer
// in the log, it returns new records from the log's end, and unbroken is false.
func (l partitionLog) readAfter(ctx context.Context, last Position) (records []record, unbroken bool, err error) {
	if last != (Position{}) {
		records, err = l.read(ctx, last.Offset+1)
		if err == nil && len(records) == 0 {
			return nil, true, nil
		}
		// Look for last *after* reading on from it. If it is still there, the topic
		// was not replaced in between, however long this process was paused.
		var first []record
		if err == nil {
			first, err = l.fetch(ctx, last.Offset, 1)
		}
		if err == nil && len(first) > 0 && first[0].Position == last {
			return records, true, nil
		}
		if err != nil && !errors.Is(err, kafkago.OffsetOutOfRange) {
			return nil, false, err
		}
	}
	records, err = l.read(ctx, kafkago.LastOffset)
	return records, false, err
}

// read returns the records from an offset on, or none after a short wait.
func (l partitionLog) read(ctx context.Context, offset int64) ([]record, error) {
	return l.fetch(ctx, offset, maxFetchBytes)
}

// fetch returns at least one whole batch of records, however small maxBytes is.
func (l partitionLog) fetch(ctx context.Context, offset, maxBytes int64) ([]record, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	fetched, err := l.client.Fetch(ctx, &kafkago.FetchRequest{
		Topic: l.topic, Partition: l.partition, Offset: offset, MinBytes: 1, MaxBytes: maxBytes, MaxWait: maxFetchWait,
	})
	if err == nil {
		err = fetched.Error
	}
	if err != nil {
		return nil, fmt.Errorf("fetch offset %d: %w", offset, err)
	}
	var records []record
	for {
		r, err := readRecord(fetched.Records)
		switch {
		case errors.Is(err, io.EOF):
			return records, nil
		case err != nil:
			return nil, fmt.Errorf("read the records at offset %d: %w", offset, err)
		case r.Offset >= offset: // a batch may start before the offset asked for
			records = append(records, r)
		}
	}
}

func readRecord(from kafkago.RecordReader) (record, error) {
	raw, err := from.ReadRecord()
	if err != nil {
		return record{}, err
	}
	r := record{Position: Position{Offset: raw.Offset}}
	for _, header := range raw.Headers {
		if header.Key == uuidHeader {
			r.UUID = string(header.Value)
		} else {
			r.headers = append(r.headers, header)
		}
	}
	// Closing returns the fetch's pages to kafka-go's pool.
	if raw.Key != nil {
		defer raw.Key.Close()
	}
	if raw.Value != nil {
		defer raw.Value.Close()
		r.payload, err = kafkago.ReadAll(raw.Value)
	}
	return r, err
}
