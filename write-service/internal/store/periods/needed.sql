-- Why period $1 cannot be detached yet. Each reason has the prefix and the id of an example, or an empty prefix.
WITH p AS MATERIALIZED (SELECT *, (latest_at AT TIME ZONE bank_time_zone())::date AS last_day FROM periods WHERE number = $1),
reasons (reason, prefix, example) AS (
    SELECT 'it has open transfers', 'trf_', (SELECT id FROM transfers WHERE period = $1 AND status IN ('RECEIVED', 'VALIDATED', 'RESERVED', 'UNKNOWN') LIMIT 1)
    UNION ALL
    SELECT 'it has transfers that wait for an operator', 'trf_', (SELECT id FROM transfers WHERE period = $1 AND attention IS NOT NULL LIMIT 1)
    UNION ALL
    SELECT 'batches from it have lines that are yet to start', 'bat_', (
        SELECT b.id FROM batches b JOIN batch_lines l ON l.batch_id = b.id AND l.number = b.started + 1, p WHERE b.held_amount > 0 AND l.transfer_id <= p.last_id LIMIT 1)
    UNION ALL
    SELECT 'requests about its transfers wait for approval', 'apr_', (SELECT a.id FROM approvals a, p WHERE a.status = 'pending' AND a.transfer_id <= p.last_id LIMIT 1)
    UNION ALL
    SELECT 'claims about its transfers have not ended', 'clm_', (
        SELECT c.id FROM claims c, p
        WHERE (c.status IN ('open', 'awaiting_verdict') OR c.status = 'won' AND c.repayment = 'outstanding') AND c.id <= p.last_id LIMIT 1)
    UNION ALL
    SELECT 'open items from its transfers are outstanding', 'itm_', (SELECT i.id FROM open_items i, p WHERE i.outstanding > 0 AND i.transfer_id <= p.last_id LIMIT 1)
    UNION ALL
    SELECT 'breaks about its transfers or its days are not cleared', 'brk_', (
        SELECT b.id FROM breaks b, p
        WHERE b.status <> 'cleared'
          AND (b.transfer_id <= p.last_id
               OR EXISTS (SELECT FROM statement_lines l WHERE l.reference = b.reference AND l.route = b.route AND l.day <= p.last_day)
               OR EXISTS (SELECT FROM uploaded_lines l WHERE l.reference = b.reference AND l.route = b.route AND l.day <= p.last_day)) LIMIT 1)
    UNION ALL
    SELECT 'it has payments between banks on days that are not settled, in a clearing account', 'acc_', (
        SELECT a.id FROM accounts a
        WHERE a.number >= 'clearing-' AND a.number < 'clearing.' AND a.owner_id IS NULL
          AND entries_before(a.id, $1 + 1) > (SELECT coalesce(max(d.last_sequence_no), 0) FROM settlement_days d
                                                        WHERE d.clearing_id = a.id AND d.settled_at IS NOT NULL) LIMIT 1)
    UNION ALL
    SELECT 'customers are being erased', 'cus_', (SELECT customer_id FROM pending_erasures LIMIT 1)
    UNION ALL
    SELECT 'a full verification is running', 'vrf_', (SELECT id FROM verifications WHERE finished_at IS NULL AND started_at IS NOT NULL LIMIT 1)
    UNION ALL
    -- New ids would be taken for archived ones.
    SELECT 'a clock that was ahead has given it ids from a time that has not come yet', '', last_id FROM p
    WHERE last_id >= rpad(lpad(to_hex((extract(epoch FROM clock_timestamp()) * 1000)::bigint), 12, '0'), 32, '0')::uuid
)
SELECT reason, prefix, example FROM reasons WHERE example IS NOT NULL
