-- +goose Up

-- These refuse what they did before. They look an account or a customer up once for a statement, and not once for each of
-- its rows, because while an old snapshot is open every look-up passes over all the versions that the row has had since.

-- A version that fits in its row's page needs no index entries, and under such a snapshot no page gets room back.
ALTER TABLE accounts SET (fillfactor = 50);
ALTER TABLE customers SET (fillfactor = 50);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION check_entries() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    this_commit xid8 := commit_number();
    faulty      text;
    currencies  text[]; -- the lowest and the highest
BEGIN
    SELECT min(e.transaction_id::text) FILTER (WHERE (e.total = 0 AND t.written_by = this_commit) IS NOT TRUE),
           ARRAY[min(t.currency COLLATE "C"), max(t.currency COLLATE "C")]
    INTO faulty, currencies
    FROM (SELECT transaction_id, sum(CASE direction WHEN 'credit' THEN amount ELSE -amount END) AS total FROM new_entries GROUP BY 1) e
    -- Each LIMIT makes its join a look-up by key, even in a plan that was made while the table was empty.
    LEFT JOIN LATERAL (SELECT currency, written_by FROM ledger_transactions WHERE period = open_period() AND id = e.transaction_id LIMIT 1) t ON true;

    -- Nearly every statement has one currency, and then it is enough to compare each account with that.
    IF faulty IS NULL AND currencies[1] <> currencies[2] THEN
        SELECT n.transaction_id INTO faulty FROM new_entries n
        WHERE (SELECT currency FROM accounts WHERE id = n.account_id)
              <> (SELECT currency FROM ledger_transactions WHERE period = open_period() AND id = n.transaction_id)
        LIMIT 1;
    END IF;
    IF faulty IS NOT NULL THEN
        RAISE check_violation USING MESSAGE = format('ledger transaction %s must be new, and balance in its accounts'' currency', faulty);
    END IF;

    -- Read backwards, an index gives a row's newest version first, or nearly. With = it would be read forwards.
    SELECT n.account_id INTO faulty
    FROM (SELECT account_id, min(sequence_no) AS first_no, max(ARRAY[sequence_no, balance_after]) AS last,
                 bool_and(balance_after >= 0) AS covered, bool_and(period = open_period()) AS in_open_period
          FROM new_entries GROUP BY 1) n
    LEFT JOIN LATERAL (SELECT last_sequence_no, ledger_balance, owner_id, currency, period, earlier_entries
                       FROM accounts WHERE id BETWEEN n.account_id AND n.account_id ORDER BY id DESC LIMIT 1) a ON true
    WHERE (n.last[1] = a.last_sequence_no AND n.last[2] = a.ledger_balance AND (n.covered OR a.owner_id IS NULL)
           AND (a.currency = currencies[1] OR currencies[1] <> currencies[2])
           -- A partition's primary key knows nothing of the numbers that earlier periods have used.
           AND n.in_open_period AND a.period = open_period() AND n.first_no > a.earlier_entries) IS NOT TRUE
    LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format('a ledger transaction''s entries must be booked to account %s, in its currency', faulty);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION check_balances() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    -- A session can set this, so it only says where to look first. To call cached_commit_number
    -- would fix the number now, and a period could open before the transaction writes its history.
    this_commit xid8 := nullif(current_setting('wonjang.commit_number', true), '');
    faulty      uuid;
BEGIN
    -- The commit's entries lie together, and nearly always explain the change. An account's own are looked up only where they
    -- do not, as when an earlier statement has written some. Transition tables have no index, so grouping is cheaper than a join.
    SELECT a.id INTO faulty
    FROM (SELECT id, sum(balance) AS moved, max(from_no) AS from_no, max(to_no) AS to_no
          FROM (SELECT id, -ledger_balance, last_sequence_no, NULL::bigint, NULL::bigint, 0 FROM old_accounts
                UNION ALL
                SELECT id, ledger_balance, NULL, last_sequence_no, NULL, 0 FROM new_accounts
                UNION ALL
                SELECT account_id, 0, NULL, NULL, sequence_no, CASE direction WHEN 'credit' THEN amount ELSE -amount END
                FROM ledger_entries WHERE period = open_period() AND written_by = this_commit
               ) AS all_sides (id, balance, from_no, to_no, entry_no, change)
          GROUP BY id
          HAVING count(to_no) > 0 AND (sum(balance) = sum(change) AND count(entry_no) = max(to_no) - max(from_no)
                 AND (count(entry_no) = 0 OR min(entry_no) > max(from_no) AND max(entry_no) <= max(to_no))) IS NOT TRUE) a,
    LATERAL (SELECT count(*) AS entries,
                    coalesce(sum(CASE direction WHEN 'credit' THEN amount ELSE -amount END), 0) AS moved
             FROM ledger_entries
             WHERE period = open_period() AND account_id = a.id AND sequence_no > a.from_no AND sequence_no <= a.to_no) e
    WHERE (e.moved = a.moved AND e.entries = a.to_no - a.from_no) IS NOT TRUE
    LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'account %s must change by exactly its new entries, with no gap in their sequence', faulty);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION check_per_transfer_limit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    passed boolean;
BEGIN
    IF TG_LEVEL = 'ROW' THEN
        passed := NEW.amount > (SELECT CASE WHEN NEW.usage_currency IS NULL THEN per_transfer_limit
                                            ELSE coalesce((currencies -> NEW.currency ->> 'per_transfer')::bigint, 0) END
                                FROM customers WHERE id = coalesce(NEW.owner_id, NEW.caller_id));
    ELSE
        passed := EXISTS (SELECT FROM (SELECT coalesce(owner_id, caller_id), CASE WHEN usage_currency IS NOT NULL THEN currency END, max(amount)
                                       FROM new_transfers WHERE usage_day IS NOT NULL GROUP BY 1, 2) t (payer, foreign_currency, amount)
                          WHERE t.amount > (SELECT CASE WHEN t.foreign_currency IS NULL THEN per_transfer_limit
                                                        ELSE coalesce((currencies -> t.foreign_currency ->> 'per_transfer')::bigint, 0) END
                                            FROM customers WHERE id BETWEEN t.payer AND t.payer ORDER BY id DESC LIMIT 1));
    END IF;
    IF passed THEN
        RAISE check_violation USING MESSAGE = 'transfers: an amount would pass the per-transfer limit';
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
