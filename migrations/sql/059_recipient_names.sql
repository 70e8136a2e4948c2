-- +goose Up

-- What other banks have said of the accounts that a customer has checked or paid. A payment's
-- answer has no name in it, so a row with an empty one waits for a worker to ask.
CREATE TABLE recipient_names (
    customer_id uuid NOT NULL,
    ask_at      timestamptz,               -- NULL once there is a name, or the worker has given up
    tries       integer NOT NULL DEFAULT 0,
    account     text COLLATE "C" NOT NULL, -- the bank's code, and then the number
    name        text NOT NULL DEFAULT '',  -- masked
    PRIMARY KEY (customer_id, account)
);
CREATE INDEX recipients_to_name ON recipient_names (ask_at) WHERE ask_at IS NOT NULL;
GRANT SELECT, INSERT, UPDATE (ask_at, tries, name), DELETE ON recipient_names TO wonjang_writer;
GRANT SELECT ON recipient_names TO wonjang_reader;
