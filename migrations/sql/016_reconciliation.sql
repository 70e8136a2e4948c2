-- +goose Up

-- How far each route's statements reach.
CREATE TABLE statement_routes (
    route     text PRIMARY KEY,
    first_day date NOT NULL,                        -- to fetch
    fetched   tstzmultirange NOT NULL DEFAULT '{}', -- the days that its gateway has given whole
    covered   tstzmultirange NOT NULL DEFAULT '{}', -- the times of which every line is stored
    swept     tstzmultirange NOT NULL DEFAULT '{}'  -- the times whose postings have been looked for there
);

CREATE TABLE statements (
    id          uuid PRIMARY KEY,
    received_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz, -- NULL if matching was cut short; the same file then goes on
    uploaded_by uuid REFERENCES operators,
    entries     integer NOT NULL,
    matched     integer NOT NULL DEFAULT 0,
    breaks      integer NOT NULL DEFAULT 0,
    route       text NOT NULL REFERENCES statement_routes,
    digest      bytea NOT NULL,
    format      text NOT NULL,
    periods     json NOT NULL,
    warnings    json NOT NULL,
    CONSTRAINT one_statement_for_each_file UNIQUE (route, digest)
);

-- The network's books, as all its statements together show them. Files that overlap
-- share a row. There are as many as payments, so it has one index and no foreign key.
CREATE TABLE statement_lines (
    statement_id uuid NOT NULL, -- the first that had it
    amount       bigint NOT NULL, -- negative when money left the bank
    booked_at    timestamptz,
    day          date NOT NULL,
    file_row     integer NOT NULL,
    times        integer NOT NULL CHECK (times > 0), -- that the network booked it
    reference    text COLLATE "C" NOT NULL,
    route        text COLLATE "C" NOT NULL,
    currency     text COLLATE "C" NOT NULL,
    entry_id     text NOT NULL,
    note         text NOT NULL,
    PRIMARY KEY (reference, route, day, amount, currency)
);

-- References to look at again, because money was on its way when they were matched.
CREATE TABLE statement_watches (
    due_at    timestamptz NOT NULL,
    reference text COLLATE "C" NOT NULL,
    route     text COLLATE "C" NOT NULL,
    PRIMARY KEY (reference, route)
);

-- What a break says never changes. If the difference does, a new break replaces it.
CREATE TABLE breaks (
    id              uuid PRIMARY KEY,
    transfer_id     uuid,
    statement_id    uuid, -- that brought it to light
    confirmed_by    uuid,
    opened_at       timestamptz NOT NULL,
    confirmed_at    timestamptz,
    cleared_at      timestamptz,
    ours            bigint NOT NULL,
    theirs          bigint NOT NULL,
    amount          bigint NOT NULL GENERATED ALWAYS AS (abs(theirs - ours)) STORED,
    urgent          boolean NOT NULL,
    reference       text COLLATE "C" NOT NULL,
    route           text COLLATE "C" NOT NULL,
    currency        text NOT NULL,
    suggested_cause text NOT NULL,
    status          text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'confirmed', 'cleared')),
    cause           text,
    note            text,
    cleared_because text,
    CONSTRAINT cause_has_a_person CHECK ((cause IS NULL) = (confirmed_by IS NULL)),
    CONSTRAINT cleared_says_why CHECK ((status = 'cleared') = (cleared_because IS NOT NULL))
);
CREATE UNIQUE INDEX one_break_for_each_reference ON breaks (route, reference) WHERE status <> 'cleared';
CREATE INDEX open_breaks ON breaks ((NOT urgent), (-amount), opened_at, id) WHERE status = 'open';
CREATE INDEX closed_breaks ON breaks (status, id) WHERE status <> 'open';
CREATE INDEX breaks_by_transfer ON breaks (transfer_id) WHERE transfer_id IS NOT NULL;
CREATE INDEX breaks_by_cause ON breaks (suggested_cause, cause) WHERE cause IS NOT NULL;

GRANT SELECT, INSERT, UPDATE (fetched, covered, swept) ON statement_routes TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (finished_at, matched, breaks) ON statements TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (times, booked_at, entry_id) ON statement_lines TO wonjang_writer;
GRANT SELECT, INSERT, DELETE ON statement_watches TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (status, cause, note, confirmed_by, confirmed_at, cleared_at, cleared_because) ON breaks TO wonjang_writer;

INSERT INTO jobs (name) VALUES ('fetch_statements'), ('recheck_breaks');
