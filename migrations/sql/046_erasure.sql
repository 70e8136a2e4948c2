-- +goose Up

ALTER TABLE customers
    ADD closed_at timestamptz,
    ADD erased_at timestamptz; -- when their erasure was approved
GRANT UPDATE (closed_at, erased_at) ON customers TO wonjang_writer;

-- The customers whose erasure is approved and not yet complete.
CREATE TABLE pending_erasures (
    customer_id uuid PRIMARY KEY REFERENCES customers
);
GRANT SELECT, INSERT, DELETE ON pending_erasures TO wonjang_writer;
INSERT INTO jobs (name) VALUES ('erase');

ALTER TABLE approvals
    DROP CONSTRAINT request_is_whole,
    ADD CONSTRAINT request_is_whole CHECK (
        (kind IN ('adjustment', 'booking')) = (direction IS NOT NULL) AND (kind = 'resolution') = (outcome IS NOT NULL)
        AND (kind NOT IN ('reversal', 'resolution') OR transfer_id IS NOT NULL) AND (kind <> 'booking' OR break_id IS NOT NULL)
        AND CASE WHEN kind IN ('device', 'operator', 'service', 'service_key', 'erasure') THEN access IS NOT NULL AND amount = 0
                 WHEN kind = 'withdrawal' THEN statement_id IS NOT NULL AND amount = 0
                 ELSE account_id IS NOT NULL AND amount >= 1 AND amount <= 9007199254740991 END
    ) NOT VALID; -- every older row met a stricter rule

-- Those of some transfers that a customer had a part in, if that customer is being erased.
-- A credit brings its send-backs, which have its key and repeat its sender's name.
-- +goose StatementBegin
CREATE FUNCTION transfers_to_erase(leaver uuid, among uuid[]) RETURNS uuid[] LANGUAGE sql STABLE
RETURN ARRAY(
    SELECT unnest(t.id || ARRAY(SELECT back.id FROM transfers back
                                WHERE t.rail = 'incoming' AND back.idempotency_key = t.idempotency_key AND back.rail = 'send_back'))
    FROM pending_erasures p JOIN customers c ON c.id = p.customer_id, transfers t
    WHERE p.customer_id = leaver AND t.id = ANY (among)
      AND CASE WHEN t.caller_id = leaver OR t.source_account_id = ANY (c.account_ids) THEN true
               ELSE t.rail <> 'interbank' AND t.destination_account_number = ANY (ARRAY(SELECT number FROM accounts WHERE id = ANY (c.account_ids))) END);
-- +goose StatementEnd

-- The write service may not change what was agreed. This and erase_from_customer are the only
-- exceptions: they can only remove text, and only that of a customer who is being erased.
-- +goose StatementBegin
CREATE FUNCTION erase_from_transfers(leaver uuid, among uuid[]) RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT FROM transfers WHERE id = ANY (transfers_to_erase(leaver, among)) ORDER BY id FOR UPDATE; -- in a batch's order
    -- A hash would confirm a guess at the memo. The customer can never send a key again, so their keys can go.
    -- A memo that another customer wrote is that customer's to keep, unless it has the name in it.
    UPDATE transfers t
    SET memo = '', request_hash = CASE t.memo WHEN '' THEN t.request_hash ELSE '' END,
        idempotency_key = CASE t.caller_id WHEN leaver THEN 'erased ' || gen_random_uuid() ELSE t.idempotency_key END,
        sender = (t.sender::jsonb || '{"name": ""}')::json
    FROM customers c
    WHERE c.id = leaver AND t.id = ANY (transfers_to_erase(leaver, among))
      AND (t.caller_id = leaver OR t.source_account_id = ANY (c.account_ids) OR t.sender IS NOT NULL
           OR strpos(name_key(t.memo), nullif(name_key(c.name), '')) > 0);
    UPDATE approvals SET reason = '' WHERE transfer_id = ANY (transfers_to_erase(leaver, among)) AND kind IN ('reversal', 'resolution');
    UPDATE approvals SET reason = '' WHERE break_id = ANY (ARRAY(SELECT id FROM breaks WHERE transfer_id = ANY (transfers_to_erase(leaver, among))));
    UPDATE claims
    SET reason = '', evidence = (SELECT coalesce(json_agg(piece || '{"note": ""}'), '[]') FROM jsonb_array_elements(evidence::jsonb) piece)
    WHERE id = ANY (transfers_to_erase(leaver, among));
    UPDATE breaks SET note = '' WHERE transfer_id = ANY (transfers_to_erase(leaver, among)) AND note <> '';
    -- A line's note repeats its payment's memo and names. A credit's lines are under its key, and a payment's under one of its two attempts.
    WITH named AS (
        SELECT unnest(ARRAY[CASE rail WHEN 'incoming' THEN idempotency_key END, network_reference, regexp_replace(network_reference, '_2$', '_1')]) AS reference
        FROM transfers WHERE id = ANY (transfers_to_erase(leaver, among))
    ), fetched AS (
        UPDATE statement_lines SET note = '' WHERE reference = ANY (ARRAY(SELECT reference FROM named)) AND note <> ''
    )
    UPDATE uploaded_lines SET note = '' WHERE reference = ANY (ARRAY(SELECT reference FROM named)) AND note <> '';
END;
-- +goose StatementEnd

-- Removes what is stored about a customer who is being erased, apart from their transfers and their own row.
-- A request names them in JSON, by the text of their id.
-- +goose StatementBegin
CREATE FUNCTION erase_from_customer(leaver uuid, leaver_text text) RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    WITH erased AS (
        SELECT c.id, c.account_ids, ARRAY(SELECT d.id FROM devices d WHERE d.customer_id = c.id) AS device_ids
        FROM pending_erasures p JOIN customers c ON c.id = p.customer_id WHERE p.customer_id = leaver
    ), about_accounts AS (
        UPDATE approvals SET reason = '' WHERE account_id = ANY ((SELECT account_ids FROM erased)::uuid[])
    ), about_customer AS (
        UPDATE approvals SET reason = '', access = json_build_object('customer_id', access ->> 'customer_id')
        WHERE (access ->> 'customer_id') = leaver_text AND EXISTS (SELECT FROM erased)
    ), keys_of_requests AS ( -- a hash would confirm a guess at the name, and a key may be made from an external id
        DELETE FROM request_keys
        WHERE caller_id = (SELECT id FROM erased) OR object_id = ANY ((SELECT id || account_ids || device_ids FROM erased)::uuid[])
    ), details AS (
        UPDATE device_details SET label = '', step_up_key = NULL WHERE customer_id = (SELECT id FROM erased)
    ), signed_in AS (
        DELETE FROM sessions WHERE device_id = ANY ((SELECT device_ids FROM erased)::uuid[])
    )
    UPDATE devices SET public_key = '' WHERE customer_id = (SELECT id FROM erased); -- the row stays, to refuse its old tokens
END;
-- +goose StatementEnd

REVOKE EXECUTE ON FUNCTION erase_from_transfers FROM PUBLIC;
GRANT EXECUTE ON FUNCTION erase_from_transfers TO wonjang_writer;
REVOKE EXECUTE ON FUNCTION erase_from_customer FROM PUBLIC;
GRANT EXECUTE ON FUNCTION erase_from_customer TO wonjang_writer;
