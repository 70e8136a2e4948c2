-- +goose Up

-- The last time that a service or an operator vouched for. A process that has just
-- started has seen no clock jump, and learns from this row whether one has.
CREATE TABLE ledger_clock (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    vouched_at timestamptz NOT NULL,
    -- One boot of one machine, and how long it had been up at that time.
    boot       text NOT NULL,
    uptime     interval NOT NULL,
    disputed   boolean NOT NULL -- a service has seen the database's clock jump since
) WITH (fillfactor = 10);
INSERT INTO ledger_clock (vouched_at, boot, uptime, disputed) VALUES ('epoch', '', '0', false);

GRANT SELECT, UPDATE ON ledger_clock TO wonjang_writer;
GRANT SELECT ON ledger_clock TO wonjang_reader;
