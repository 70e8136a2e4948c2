package outbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// errOvertaken means that another relay's try at a page counted first.
var errOvertaken = errors.New("another relay has published this page")

// readPage packs rows. It reads the chain after them, so the page that it names
// accounts for every row that was gone, and the mark for every row that was there.
func (r Relay) readPage(ctx context.Context, now round, ids []int64) (*parcel, error) {
	p, pipeline := newParcel(now.epoch, now.partitions), &pgx.Batch{}
	var aggregates [][]string
	var payloads [][][]byte
	if len(ids) > 0 {
		p.link.ID = rand.Text()
		pipeline.Queue(`SELECT aggregate_ids, payloads FROM outbox_events WHERE id = ANY($1) ORDER BY id`, ids).Query(func(rows pgx.Rows) error {
			var rowAggregates []string
			var rowPayloads [][]byte
			_, err := pgx.ForEachRow(rows, []any{&rowAggregates, &rowPayloads}, func() error {
				aggregates, payloads = append(aggregates, rowAggregates), append(payloads, rowPayloads)
				return nil
			})
			return err
		})
	}
	pipeline.Queue(`SELECT page + 1, id, server, written_by, record FROM outbox_chain, ledger_mark WHERE only_row`).QueryRow(func(row pgx.Row) error {
		return row.Scan(&p.link.Page, &p.link.After, &p.mark.Server, &p.mark.Commit, &p.mark.Record)
	})
	if err := r.Pool.SendBatch(ctx, pipeline).Close(); err != nil {
		return nil, fmt.Errorf("read the outbox: %w", err)
	}
	for i := range payloads {
		p.add(aggregates[i], payloads[i])
	}
	return p, nil
}

// deletePage deletes rows that Kafka has, and makes their messages the ones that
// the next page names. Of all the tries at one page, only the first to get here does.
func (r Relay) deletePage(ctx context.Context, p *parcel, ids []int64) error {
	var counted bool
	err := r.Pool.QueryRow(ctx, `
		WITH linked AS (UPDATE outbox_chain SET page = page + 1, id = $3 WHERE only_row AND id = $2 RETURNING page),
		     deleted AS (DELETE FROM outbox_events WHERE id = ANY($1) AND EXISTS (SELECT FROM linked))
		SELECT EXISTS (SELECT FROM linked)`, ids, p.link.After, p.link.ID).Scan(&counted)
	if err != nil {
		return fmt.Errorf("delete published rows: %w", err)
	}
	if !counted {
		return errOvertaken
	}
	return nil
}
