-- Whether the last verification began since $1 and found nothing, and the banks that
-- are still being asked about a transfer. One that waits for an operator holds no bank up.
SELECT (SELECT started_at >= $1 AND finished_at IS NOT NULL AND json_array_length(findings) = 0
        FROM verifications ORDER BY id DESC LIMIT 1) IS TRUE,
       ARRAY(SELECT DISTINCT a.bank_code FROM agenda a JOIN transfers t ON t.id = a.transfer_id
             WHERE t.status IN ('RESERVED', 'UNKNOWN') AND t.network IS NOT NULL AND t.attention IS NULL ORDER BY 1)
