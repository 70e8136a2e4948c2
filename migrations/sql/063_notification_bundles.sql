-- +goose Up

-- The ids of up to 256 notifications that were taken up together. A bundle is pending until each has had
-- its first try, and only one that fails gets a row in notification_queue. A finished bundle is deleted
-- once notified_periods covers it. A discarded one names notifications that the bank gave up.
CREATE TABLE notification_bundles (
    id       uuid PRIMARY KEY,
    oldest   uuid NOT NULL,        -- the least id that a member is about
    newest   uuid NOT NULL,        -- and the greatest
    first_at timestamptz NOT NULL, -- the earliest time that a member reports
    last_at  timestamptz NOT NULL, -- and the latest
    due_at   timestamptz,          -- when a worker may take it, which is the end of any lease
    size     integer NOT NULL,
    bulk     boolean NOT NULL,     -- it comes from batches or standing orders, and so gives way to the rest
    status   text NOT NULL CHECK (status IN ('pending', 'finished', 'discarded')),
    members  bytea NOT NULL,       -- for each, the 16 bytes of what it is about, and one for its kind
    CHECK ((status = 'pending') = (due_at IS NOT NULL))
) WITH (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
CREATE INDEX bundles_due ON notification_bundles (bulk, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX bundles_by_subject ON notification_bundles (status, newest) WHERE status <> 'finished';
CREATE INDEX bundles_by_time ON notification_bundles USING gist (tstzrange(first_at, last_at, '[]'));
GRANT SELECT, INSERT, UPDATE (due_at, status), DELETE ON notification_bundles TO wonjang_writer;

-- Every notification of a Kafka partition that reports a time after since, and not after through, has been
-- in a bundle. So it is delivered unless a bundle or the queue says otherwise. Only a lost message or a new epoch adds a row.
CREATE TABLE notified_periods (
    epoch      bigint NOT NULL,
    since      timestamptz NOT NULL,
    through    timestamptz NOT NULL,
    partition  integer NOT NULL,
    partitions integer NOT NULL, -- how many the epoch has
    PRIMARY KEY (epoch, partition, since)
);
GRANT SELECT, INSERT, UPDATE (through) ON notified_periods TO wonjang_writer;

-- How far the notifier has followed each partition's chain of messages.
CREATE TABLE notifier_positions (
    partition integer PRIMARY KEY,
    epoch     bigint NOT NULL,
    page      bigint NOT NULL,
    position  bytea NOT NULL -- JSON
) WITH (fillfactor = 50);
GRANT SELECT, INSERT, UPDATE (epoch, page, position) ON notifier_positions TO wonjang_writer;

-- A notification that was queued before there were bundles is recorded in notified_transfers when it is delivered.
ALTER TABLE notification_queue ADD bundled boolean NOT NULL DEFAULT false;
