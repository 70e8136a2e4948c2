-- +goose Up

ALTER TABLE jobs
    ADD once_after_fence bigint; -- of a job that is off and is to run once: the fence when that was asked for
GRANT UPDATE (once_after_fence) ON jobs TO wonjang_writer;

-- What the hourly fetches have matched of a day on which the network may yet book more.
CREATE TABLE open_days (
    route   text NOT NULL,
    day     date NOT NULL,
    digests json NOT NULL, -- of the lines of each minute
    PRIMARY KEY (route, day)
);
GRANT SELECT, INSERT, UPDATE (digests), DELETE ON open_days TO wonjang_writer;

-- When each route first carried money. From then on, each of its days needs a statement.
CREATE TABLE route_traffic (
    route            text PRIMARY KEY,
    first_day        date, -- NULL until a posting is found
    searched_through bigint NOT NULL -- the last of the clearing account's entries that was searched for one
);
GRANT SELECT, INSERT, UPDATE (first_day, searched_through) ON route_traffic TO wonjang_writer;

CREATE INDEX standing_statements ON statements (route, received_at) WHERE withdrawn_at IS NULL;
CREATE INDEX standing_uploads ON statements (route, received_at) WHERE withdrawn_at IS NULL AND uploaded_by IS NOT NULL;
