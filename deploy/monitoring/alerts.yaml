# Prometheus alert rules. `page` is for now, and `ticket` for working hours.
# Every worker reports the same queues, so the rules take the max and never the sum.
groups:
  - name: wonjang
    rules:
      - alert: VerificationFailed
        expr: max(wonjang_verification_findings) > 0 or max(wonjang_routine_verification_findings) > 0
        labels: {severity: page}
        annotations:
          summary: "Verification of the ledger has findings."
          runbook: docs/operate/runbook.md#verificationfailed

      - alert: VerificationOverdue
        expr: time() - max(wonjang_verification_timestamp_seconds) > 8 * 86400
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "The ledger has had no full verification for eight days."
          runbook: docs/operate/runbook.md#verificationoverdue

      - alert: RoutineVerificationBehind
        expr: time() - max(wonjang_routine_verification_timestamp_seconds) > 3 * 3600
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "What was written three hours ago has not been verified yet."
          runbook: docs/operate/runbook.md#routineverificationbehind

      - alert: CutOverdue
        expr: max(wonjang_cut_wait_seconds) > 3 * 86400
        labels: {severity: ticket}
        annotations:
          summary: "A period opened three days ago, and its opening balances are not sealed."
          runbook: docs/operate/runbook.md#cutoverdue

      - alert: BankNotOpen
        expr: max by (mode) (wonjang_operating_mode{mode!="normal"}) > 0
        for: 1m # a promotion that is being proven closes it for some seconds
        labels: {severity: page}
        annotations:
          summary: "The bank is in the mode {{ $labels.mode }}, and only an admin can open it."
          runbook: docs/operate/runbook.md#banknotopen

      - alert: PrimaryChanged
        expr: sum(increase(wonjang_promotions_total{outcome="proven"}[15m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Another PostgreSQL server has taken over. Nothing was lost, and the bank has reopened."
          runbook: docs/operate/runbook.md#primarychanged

      - alert: LedgerWentBack
        expr: |
          wonjang_projection_generations_total{cause="ledger_went_back"} > 0
          unless wonjang_projection_generations_total == wonjang_projection_generations_total offset 15m
        labels: {severity: page}
        annotations:
          summary: "Redis had seen a commit that the ledger lacks."
          runbook: docs/operate/runbook.md#ledgerwentback

      - alert: ClockWrong
        expr: sum by (clock) (increase(wonjang_clock_wrong_readings_total[10m])) > 0
        labels: {severity: page}
        annotations:
          summary: "A clock has jumped ({{ $labels.clock }}). While the database's is wrong, the bank does nothing."
          runbook: docs/operate/runbook.md#clockwrong

      - alert: ClocksApart
        expr: max(abs(wonjang_clock_difference_seconds)) > 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "A service's clock and the database's are over a second apart."
          runbook: docs/operate/runbook.md#clocksapart

      - alert: RecoveryExhausted
        expr: max by (reason) (wonjang_transfers_needing_attention{reason=~"tries_spent|vanished|unreachable|contradicted|return_refused"}) > 0
        labels: {severity: page}
        annotations:
          summary: "The bank cannot finish a transfer alone ({{ $labels.reason }})."
          runbook: docs/operate/runbook.md#recoveryexhausted

      - alert: UnknownTooLong
        expr: max(wonjang_queue_oldest_seconds{queue="unknown"}) > 600
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "A transfer has had no result for ten minutes."
          runbook: docs/operate/runbook.md#unknowntoolong

      - alert: UrgentBreak
        expr: max by (route) (wonjang_unreconciled_breaks{urgent="true"}) > 0
        labels: {severity: page}
        annotations:
          summary: "The network paid what the bank holds to be dead, or paid twice."
          runbook: docs/operate/runbook.md#urgentbreak

      - alert: BreaksUnexplained
        expr: max by (route, cause) (wonjang_unreconciled_breaks{status="open", cause=~"other|amount_mismatch"}) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "Breaks have arrived for which the rules suggest no cause."
          runbook: docs/operate/runbook.md#breaksunexplained

      - alert: StatementMissing
        expr: max by (route) (wonjang_days_without_statement) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "The route {{ $labels.route }} has a day with no statement."
          runbook: docs/operate/runbook.md#statementmissing

      - alert: QueueNeglected
        expr: |
          max by (queue) (wonjang_queue_oldest_seconds{queue=~"attention|breaks|claims|approvals|open-items|notifications"}) > 86400
          or max by (queue) (wonjang_queue_oldest_seconds{queue="reviews"}) > 1800
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Something in the queue {{ $labels.queue }} has waited too long for a person."
          runbook: docs/operate/runbook.md#queueneglected

      - alert: OutboxStuck
        expr: max(wonjang_queue_oldest_seconds{queue="outbox"}) > 30
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Events are not reaching Kafka."
          runbook: docs/operate/runbook.md#outboxstuck

      - alert: AgendaBehind
        expr: max(wonjang_queue_oldest_seconds{queue="agenda"}) > 60
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "Transfers are past their next action."
          runbook: docs/operate/runbook.md#agendabehind

      - alert: BatchStalled
        expr: max(wonjang_queue_oldest_seconds{queue="batches"}) > 300
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "A customer's batch holds its money, and its lines are not starting."
          runbook: docs/operate/runbook.md#batchstalled

      - alert: StandingOrdersLate
        expr: max(wonjang_standing_orders_overdue_seconds) > 600
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Standing orders are due, and are not being paid."
          runbook: docs/operate/runbook.md#standingorderslate

      # A worker finds these as it starts after an outage, before it is first scraped, which increase() would miss.
      - alert: StandingOrdersMissed
        expr: |
          wonjang_standing_order_runs_total{outcome="missed"} > 0
          unless wonjang_standing_order_runs_total == wonjang_standing_order_runs_total offset 1h
        labels: {severity: ticket}
        annotations:
          summary: "The bank was too late for payments of standing orders, and has not made them."
          runbook: docs/operate/runbook.md#standingordersmissed

      - alert: HoldsNotExpiring
        expr: max(wonjang_hold_expiry_lag_seconds) > 60
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "Holds that have expired still keep customers from their money."
          runbook: docs/operate/runbook.md#holdsnotexpiring

      - alert: ProjectionBehind
        expr: time() - max by (partition) (wonjang_projection_watermark_timestamp_seconds) > 90
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Redis is behind on partition {{ $labels.partition }}."
          runbook: docs/operate/runbook.md#projectionbehind

      - alert: BalancesFromTheLedger
        expr: sum(rate(wonjang_balances_served_total{source!="projection"}[5m])) / sum(rate(wonjang_balances_served_total[5m])) > 0.2
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "Over a fifth of balances miss Redis."
          runbook: docs/operate/runbook.md#balancesfromtheledger

      - alert: StaleBalances
        expr: sum(increase(wonjang_balances_served_total{source="stale"}[5m])) > 0
        labels: {severity: page}
        annotations:
          summary: "Customers are being shown stale balances."
          runbook: docs/operate/runbook.md#stalebalances

      - alert: RequestsFailing
        expr: |
          sum by (route) (rate(wonjang_http_request_seconds_count{status=~"5.."}[5m]))
          / sum by (route) (rate(wonjang_http_request_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Over 1% of requests to {{ $labels.route }} fail."
          runbook: docs/operate/runbook.md#requestsfailing

      - alert: CommitsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(wonjang_commit_seconds_bucket[5m]))) > 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Commands take over a second to commit, at p99."
          runbook: docs/operate/runbook.md#commitsslow

      - alert: RowsLocked
        expr: sum(rate(wonjang_commit_lock_timeouts_total[5m])) > 0.1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Commits keep timing out on locked rows."
          runbook: docs/operate/runbook.md#rowslocked

      - alert: InstitutionFailing
        expr: |
          sum by (institution) (rate(wonjang_rail_calls_total{call="payment", outcome=~"unknown|not_sent"}[5m]))
          / sum by (institution) (rate(wonjang_rail_calls_total{call="payment"}[5m])) > 0.1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Over a tenth of payments to bank {{ $labels.institution }} get no result."
          runbook: docs/operate/runbook.md#institutionfailing

      # Like LedgerWentBack, this can happen before a new process is first scraped, which increase() would miss.
      - alert: EventsLost
        expr: |
          (wonjang_notification_gaps_total > 0 unless wonjang_notification_gaps_total == wonjang_notification_gaps_total offset 1h)
          or (wonjang_projection_generations_total{cause="lost_message"} > 0
              unless wonjang_projection_generations_total == wonjang_projection_generations_total offset 1h)
        labels: {severity: ticket}
        annotations:
          summary: "Kafka has lost a message, so notifications may be missing."
          runbook: docs/operate/runbook.md#eventslost

      - alert: TopicUnderReplicated
        expr: max by (setting) (wonjang_topic_copies_lacking) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "The topic's {{ $labels.setting }} is lower than the cluster allows."
          runbook: docs/operate/runbook.md#topicunderreplicated

      - alert: PartitionTooLarge
        expr: max(wonjang_projection_partition_records) > 500000
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "A partition is becoming too large for a Redis Cluster to move between nodes."
          runbook: docs/operate/runbook.md#partitiontoolarge

      - alert: RateLimitsNotShared
        expr: wonjang_rate_limits_shared == 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, and counts rate limits alone."
          runbook: docs/operate/runbook.md#ratelimitsnotshared

      - alert: NotificationsLate
        expr: |
          max(wonjang_queue_oldest_seconds{queue="notifications_due"}) > 300
          or max(time() - max by (partition) (wonjang_notification_watermark_timestamp_seconds)) > 300
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Customers are notified over five minutes late."
          runbook: docs/operate/runbook.md#notificationslate

      - alert: JobNotSucceeding
        expr: |
          time() - max by (name) (wonjang_job_last_success_timestamp_seconds{name=~"seal|verify_new|recheck_breaks|end_stale_work|forget_addresses"}) > 600
          or time() - max by (name) (wonjang_job_last_success_timestamp_seconds{name=~"settlement|fetch_statements|forget_expired"}) > 3 * 3600
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The job {{ $labels.name }} has not succeeded for too long."
          runbook: docs/operate/runbook.md#jobnotsucceeding

      - alert: PeriodNotEnding
        expr: max(wonjang_period_overdue_seconds) > 24 * 3600
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "No new partitions are being made: the open period should have ended over a day ago."
          runbook: docs/operate/runbook.md#periodnotending

      - alert: MetricAbsent
        expr: |
          label_replace(absent(wonjang_queue_oldest_seconds), "metric", "wonjang_queue_oldest_seconds", "", "")
          or label_replace(absent(wonjang_job_last_success_timestamp_seconds), "metric", "wonjang_job_last_success_timestamp_seconds", "", "")
          or label_replace(absent(wonjang_projection_watermark_timestamp_seconds), "metric", "wonjang_projection_watermark_timestamp_seconds", "", "")
          or label_replace(absent(wonjang_balances_served_total), "metric", "wonjang_balances_served_total", "", "")
          or label_replace(absent(wonjang_commit_queue_depth), "metric", "wonjang_commit_queue_depth", "", "")
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "Nothing reports {{ $labels.metric }}, so its alerts cannot fire."
          runbook: docs/operate/runbook.md#metricabsent

      - alert: DatabaseDiskFull
        expr: max(max_over_time(wonjang_database_disk_full[2m])) > 0
        labels: {severity: page}
        annotations:
          summary: "PostgreSQL's disk is full, so no money moves."
          runbook: docs/operate/runbook.md#databasediskfull

      - alert: CheckpointsNotCopied
        expr: sum(increase(wonjang_checkpoint_copy_failures_total[5m])) > 0
        labels: {severity: page}
        annotations:
          summary: "The checkpoints' folder cannot be written, so sealing has stopped."
          runbook: docs/operate/runbook.md#checkpointsnotcopied

      - alert: TokenKeysDiffer
        expr: max(wonjang_other_token_keys) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "Write services sign tokens with different keys."
          runbook: docs/operate/runbook.md#tokenkeysdiffer

      - alert: FileRefused
        expr: wonjang_file_refused > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} cannot use {{ $labels.file }}, and goes on with what it held before."
          runbook: docs/operate/runbook.md#filerefused

      - alert: CertificateExpiring
        expr: wonjang_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: ticket}
        annotations:
          summary: "The certificate of {{ $labels.instance }} expires within 14 days."
          runbook: docs/operate/runbook.md#certificateexpiring

      - alert: OperatorTokenExpiring
        expr: max(wonjang_operator_tokens{state="expiring"}) > 0
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: "An operator's token will soon expire."
          runbook: docs/operate/runbook.md#operatortokenexpiring

      - alert: EmergencyTokenUsed
        expr: sum(increase(wonjang_emergency_token_requests_total[10m])) > 0
        labels: {severity: page}
        annotations:
          summary: "The identity provider is out of reach, and someone has come in with an emergency token."
          runbook: docs/operate/runbook.md#emergencytokenused

      - alert: NotReady
        expr: wonjang_ready == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} is running, and cannot serve."
          runbook: docs/operate/runbook.md#notready

      - alert: InstanceDown
        expr: up{job=~"wonjang-.+"} == 0
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          runbook: docs/operate/runbook.md#instancedown
