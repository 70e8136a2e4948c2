-- +goose Up

-- How far the past is final. No commit dates a transaction at or before announced once it has
-- read this row, and every commit that had not read it has ended by the time that reached says so.
CREATE TABLE ledger_cutoff (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    announced timestamptz NOT NULL,
    reached   timestamptz NOT NULL,
    CONSTRAINT reached_was_announced CHECK (reached <= announced)
) WITH (fillfactor = 10);
INSERT INTO ledger_cutoff (announced, reached) VALUES ('epoch', 'epoch');
GRANT SELECT, UPDATE ON ledger_cutoff TO wonjang_writer;
GRANT SELECT ON ledger_cutoff TO wonjang_reader;

-- The entries that bear a later time than their transaction, because a clock that was ahead had
-- dated the entry before. A bank whose clock has always been right has none.
CREATE TABLE postdated_entries (
    account_id   uuid NOT NULL,
    sequence_no  bigint NOT NULL,
    effective_at timestamptz NOT NULL, -- of the transaction
    PRIMARY KEY (account_id, sequence_no)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON postdated_entries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse('rows are never changed');
GRANT SELECT, INSERT ON postdated_entries TO wonjang_writer;
GRANT SELECT ON postdated_entries TO wonjang_reader;

-- An account's balance after the transactions that are dated at or before an instant. That is its entries
-- up to the number through, and as many later ones as postdated says.
-- +goose StatementBegin
CREATE FUNCTION balance_at(account uuid, instant timestamptz)
RETURNS TABLE (balance bigint, through bigint, postdated bigint)
LANGUAGE sql STABLE AS $$
    SELECT (coalesce((SELECT balance_after FROM ledger_entries WHERE account_id = account AND sequence_no = n.through), 0) + late.change)::bigint,
           n.through, late.entries
    FROM (SELECT coalesce((SELECT CASE WHEN posted_at <= instant THEN sequence_no ELSE first_entry_since(account, instant + interval '1 microsecond') - 1 END
                           FROM (SELECT * FROM ledger_entries WHERE account_id = account ORDER BY sequence_no DESC LIMIT 1) newest), 0) AS through
          OFFSET 0) n,
         -- postdated_entries is not sealed, so it only says where to look.
         LATERAL (SELECT count(*) AS entries, coalesce(sum(CASE e.direction WHEN 'credit' THEN e.amount ELSE -e.amount END), 0) AS change
                  FROM postdated_entries p,
                       LATERAL (SELECT * FROM ledger_entries WHERE account_id = p.account_id AND sequence_no = p.sequence_no OFFSET 0) e
                  WHERE p.account_id = account AND p.sequence_no > n.through AND p.effective_at <= instant
                    AND (SELECT effective_at FROM ledger_transactions WHERE id = e.transaction_id) <= instant) late
$$;
-- +goose StatementEnd
