package tables

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

type sample struct {
	ID, Other  id.Account
	Text, Rare string
	Number     int64
	At         time.Time
	Day        *time.Time
}

var samples = describe("samples", "sample", byID,
	identifier("other", func(s *sample) *id.Account { return &s.Other }),
	identifier("id", func(s *sample) *id.Account { return &s.ID }),
	text("text", func(s *sample) *string { return &s.Text }),
	optionalText("rare", func(s *sample) *string { return &s.Rare }),
	bigint("number", func(s *sample) *int64 { return &s.Number }),
	plain("at", "timestamptz", func(s *sample) *time.Time { return &s.At }),
	plain("day", "date", func(s *sample) **time.Time { return &s.Day }),
)

func TestValuesComeBackAsTheyWereSent(t *testing.T) {
	pool, err := postgres.Open(t.Context(), testbed.NewDatabase(t).OwnerURL, "samples", 1)
	require.NoError(t, err)
	defer pool.Close()
	_, err = pool.Exec(t.Context(), `CREATE TABLE samples (id uuid, other uuid, text text NOT NULL, rare text, number bigint, at timestamptz, day date)`)
	require.NoError(t, err)
	day := time.Date(1999, 12, 31, 0, 0, 0, 0, time.UTC)
	sent := []sample{
		{ID: id.New[id.Account](), Number: -1 << 63, At: day.Add(time.Microsecond)},
		{ID: id.New[id.Account](), Other: id.New[id.Account](), Text: `점심 "{,}" \`, Rare: "NULL", Number: 1<<63 - 1, At: day.AddDate(7000, 0, 0), Day: &day},
		{ID: id.New[id.Account]()},
		{ID: id.New[id.Account]()},
	}
	pipeline := &pgx.Batch{}
	samples.insert().queue(pipeline, []*sample{&sent[0], &sent[1]})
	samples.insert().queue(pipeline, []*sample{&sent[2], &sent[3]}) // in which some columns are all NULL
	require.NoError(t, pool.SendBatch(t.Context(), pipeline).Close())

	stored, err := samples.All(t.Context(), pool, `ORDER BY id`)
	require.NoError(t, err)
	for i := range stored {
		stored[i].At = stored[i].At.UTC()
	}
	require.Equal(t, sent, stored)
}
