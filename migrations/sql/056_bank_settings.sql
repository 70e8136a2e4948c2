-- +goose Up

-- What every process has to agree on. The write service records its settings here as it starts.
CREATE TABLE bank_settings (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    bank_code text NOT NULL, -- empty until a write service has started
    time_zone text NOT NULL  -- in which days begin and end; it changes only while the ledger is empty
);
INSERT INTO bank_settings (bank_code, time_zone) VALUES ('', 'Asia/Seoul');
GRANT SELECT, UPDATE (bank_code, time_zone) ON bank_settings TO wonjang_writer;
GRANT SELECT ON bank_settings TO wonjang_reader;

CREATE FUNCTION bank_time_zone() RETURNS text LANGUAGE sql STABLE
RETURN (SELECT time_zone FROM bank_settings WHERE only_row);
