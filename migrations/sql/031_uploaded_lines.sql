-- +goose Up

-- Each upload's own lines, so that one file can be corrected or withdrawn without touching another's.
-- statement_lines keeps what was fetched, and what was uploaded before this script.
CREATE TABLE uploaded_lines (
    statement_id uuid NOT NULL,
    amount       bigint NOT NULL, -- negative when money left the bank
    booked_at    timestamptz,
    day          date NOT NULL,
    file_row     integer NOT NULL,
    times        integer NOT NULL CHECK (times >= 0), -- that the file has it; 0 if only as cancelled
    doubtful     boolean NOT NULL,                    -- it proves no payment
    reference    text COLLATE "C" NOT NULL,
    route        text COLLATE "C" NOT NULL,
    currency     text COLLATE "C" NOT NULL,
    entry_id     text NOT NULL,
    note         text NOT NULL,
    PRIMARY KEY (reference, statement_id, day, amount, currency)
);
CREATE INDEX uploaded_lines_in_order ON uploaded_lines (statement_id, file_row);
GRANT SELECT, INSERT ON uploaded_lines TO wonjang_writer;

ALTER TABLE statements
    ADD withdrawn_at timestamptz, -- from when its lines no longer count
    ADD rejudged_at  timestamptz; -- when everything that they touched had been compared again
CREATE INDEX withdrawn_statements ON statements (route) WHERE withdrawn_at IS NOT NULL;
GRANT UPDATE (withdrawn_at, rejudged_at, digest) ON statements TO wonjang_writer;
