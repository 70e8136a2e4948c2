-- name: ListIDsInSpan :many
-- Returns the ids of one kind that lie in a range, each with the customer or the transfer that it belongs to, if it does.
-- Only the part for that kind is run.
SELECT found.id::uuid AS id, found.customer::uuid AS customer, found.transfer::uuid AS transfer FROM (
    SELECT x.id, x.id AS customer, NULL::uuid AS transfer FROM customers x WHERE @prefix::text = 'cus_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, x.owner_id, NULL FROM accounts x WHERE @prefix::text = 'acc_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, x.customer_id, NULL FROM devices x WHERE @prefix::text IN ('dev_', 'ntf_') AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, (SELECT d.customer_id FROM devices d WHERE d.id = x.device_id), NULL
              FROM sessions x WHERE @prefix::text = 'ses_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, (SELECT a.owner_id FROM accounts a WHERE a.id = x.account_id), NULL
              FROM delegations x WHERE @prefix::text = 'dlg_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, x.id FROM transfers x WHERE @prefix::text IN ('trf_', 'rcl_', 'pay_', 'ntf_') AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, x.id FROM voucher_legs x WHERE @prefix::text IN ('trf_', 'ntf_') AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, x.id FROM ledger_transactions x WHERE @prefix::text = 'trf_' AND x.id BETWEEN @first::uuid AND @last::uuid AND x.kind = 'opening'
    UNION ALL SELECT x.id, NULL, x.id FROM reviews x WHERE @prefix::text = 'rev_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, x.id FROM claims x WHERE @prefix::text = 'clm_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, x.transfer_id FROM ledger_transactions x WHERE @prefix::text = 'txn_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, x.transfer_id FROM open_items x WHERE @prefix::text = 'itm_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM approvals x WHERE @prefix::text = 'apr_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM batches x WHERE @prefix::text = 'bat_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM standing_orders x WHERE @prefix::text = 'sto_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM breaks x WHERE @prefix::text = 'brk_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM holds x WHERE @prefix::text = 'hld_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM statements x WHERE @prefix::text = 'stm_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM imports x WHERE @prefix::text = 'imp_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM verifications x WHERE @prefix::text = 'vrf_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM operators x WHERE @prefix::text = 'opr_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM services x WHERE @prefix::text = 'svc_' AND x.id BETWEEN @first::uuid AND @last::uuid
    UNION ALL SELECT x.id, NULL, NULL FROM service_keys x WHERE @prefix::text = 'svk_' AND x.id BETWEEN @first::uuid AND @last::uuid
) found LIMIT 20;

-- name: ListAuditDetail :many
-- Returns one member of the details of what was done to each of some objects.
SELECT object_id, coalesce(details ->> @member::text, '')::text AS value FROM audit_events WHERE object_id = ANY (@objects::uuid[]) AND action = @action;
