# For `promtool test rules`. Each alert has a case in which it fires, and one near that in which it does not.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: VerificationFailed fires
    interval: 1m
    input_series:
      - {series: 'wonjang_verification_findings', values: '0 1x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="VerificationFailed", alertstate="firing"})', eval_time: 1m, exp_samples: [{value: 1}]}
  - name: VerificationFailed fires for a routine finding
    interval: 1m
    input_series:
      - {series: 'wonjang_verification_findings', values: '0x5'}
      - {series: 'wonjang_routine_verification_findings', values: '0 1x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="VerificationFailed", alertstate="firing"})', eval_time: 1m, exp_samples: [{value: 1}]}
  - name: VerificationFailed is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_verification_findings', values: '0x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="VerificationFailed", alertstate="firing"})', eval_time: 1m, exp_samples: []}

  - name: VerificationOverdue fires
    interval: 1m
    input_series:
      - {series: 'wonjang_verification_timestamp_seconds', values: '-700000x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="VerificationOverdue", alertstate="firing"})', eval_time: 11m, exp_samples: [{value: 1}]}
  - name: VerificationOverdue is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_verification_timestamp_seconds', values: '-604800x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="VerificationOverdue", alertstate="firing"})', eval_time: 11m, exp_samples: []}

  - name: RoutineVerificationBehind fires
    interval: 1m
    input_series:
      - {series: 'wonjang_routine_verification_timestamp_seconds', values: '-11000x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RoutineVerificationBehind", alertstate="firing"})', eval_time: 11m, exp_samples: [{value: 1}]}
  - name: RoutineVerificationBehind is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_routine_verification_timestamp_seconds', values: '-7200+60x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RoutineVerificationBehind", alertstate="firing"})', eval_time: 11m, exp_samples: []}

  - name: CutOverdue fires
    interval: 1m
    input_series:
      - {series: 'wonjang_cut_wait_seconds', values: '260000x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CutOverdue", alertstate="firing"})', eval_time: 1m, exp_samples: [{value: 1}]}
  - name: CutOverdue is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_cut_wait_seconds', values: '86400x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CutOverdue", alertstate="firing"})', eval_time: 1m, exp_samples: []}

  - name: BankNotOpen fires
    interval: 1m
    input_series:
      - {series: 'wonjang_operating_mode{mode="verify"}', values: '0 1x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BankNotOpen", alertstate="firing"})', eval_time: 2m, exp_samples: [{value: 1}]}
  - name: BankNotOpen is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_operating_mode{mode="verify"}', values: '0x5'}
      - {series: 'wonjang_operating_mode{mode="normal"}', values: '1x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BankNotOpen", alertstate="firing"})', eval_time: 1m, exp_samples: []}

  - name: ClockWrong fires
    interval: 1m
    input_series:
      - {series: 'wonjang_clock_wrong_readings_total{clock="database"}', values: '0 0 48x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="ClockWrong", alertstate="firing"})', eval_time: 5m, exp_samples: [{value: 1}]}
  - name: ClockWrong is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_clock_wrong_readings_total{clock="database"}', values: '0 0 48x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="ClockWrong", alertstate="firing"})', eval_time: 15m, exp_samples: []}

  - name: ClocksApart fires
    interval: 1m
    input_series:
      - {series: 'wonjang_clock_difference_seconds', values: '-1.5x10'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="ClocksApart", alertstate="firing"})', eval_time: 6m, exp_samples: [{value: 1}]}
  - name: ClocksApart is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_clock_difference_seconds', values: '0.5x10'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="ClocksApart", alertstate="firing"})', eval_time: 6m, exp_samples: []}

  - name: RecoveryExhausted fires
    interval: 1m
    input_series:
      - {series: 'wonjang_transfers_needing_attention{reason="tries_spent"}', values: '_ 1x4'}
      - {series: 'wonjang_transfers_needing_attention{reason="unreachable"}', values: '_ 1x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RecoveryExhausted", alertstate="firing"})', eval_time: 1m, exp_samples: [{value: 2}]}
  - name: RecoveryExhausted is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_transfers_needing_attention{reason="overdue"}', values: '3x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RecoveryExhausted", alertstate="firing"})', eval_time: 1m, exp_samples: []}

  - name: UnknownTooLong fires
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="unknown"}', values: '601+60x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="UnknownTooLong", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 1}]}
  - name: UnknownTooLong is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="unknown"}', values: '500x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="UnknownTooLong", alertstate="firing"})', eval_time: 3m, exp_samples: []}

  - name: UrgentBreak fires
    interval: 1m
    input_series:
      - {series: 'wonjang_unreconciled_breaks{status="confirmed",cause="duplicate",urgent="true"}', values: '_ 1x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="UrgentBreak", alertstate="firing"})', eval_time: 1m, exp_samples: [{value: 1}]}
  - name: UrgentBreak is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_unreconciled_breaks{status="open",cause="fee",urgent="false"}', values: '9x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="UrgentBreak", alertstate="firing"})', eval_time: 1m, exp_samples: []}

  - name: BreaksUnexplained fires
    interval: 1m
    input_series:
      - {series: 'wonjang_unreconciled_breaks{status="open",cause="amount_mismatch",urgent="false"}', values: '1+1x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BreaksUnexplained", alertstate="firing"})', eval_time: 16m, exp_samples: [{value: 1}]}
  - name: BreaksUnexplained is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_unreconciled_breaks{status="open",cause="fee",urgent="false"}', values: '9x20'}
      - {series: 'wonjang_unreconciled_breaks{status="confirmed",cause="other",urgent="false"}', values: '9x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BreaksUnexplained", alertstate="firing"})', eval_time: 16m, exp_samples: []}

  - name: StatementMissing fires
    interval: 1m
    input_series:
      - {series: 'wonjang_days_without_statement{route="primary"}', values: '1x20'}
      - {series: 'wonjang_days_without_statement{route="alternate"}', values: '0x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StatementMissing", alertstate="firing"})', eval_time: 16m, exp_samples: [{value: 1}]}
  - name: StatementMissing is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_days_without_statement{route="primary"}', values: '3x5 0x15'} # a worker that was away catches up
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StatementMissing", alertstate="firing"})', eval_time: 16m, exp_samples: []}

  - name: QueueNeglected fires
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="reviews"}', values: '1801x9'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="QueueNeglected", alertstate="firing"})', eval_time: 6m, exp_samples: [{value: 1}]}
  - name: QueueNeglected is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="claims"}', values: '80000x9'}
      - {series: 'wonjang_queue_oldest_seconds{queue="reviews"}', values: '1700x9'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="QueueNeglected", alertstate="firing"})', eval_time: 6m, exp_samples: []}

  - name: OutboxStuck fires
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="outbox"}', values: '31+60x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="OutboxStuck", alertstate="firing"})', eval_time: 2m, exp_samples: [{value: 1}]}
  - name: OutboxStuck is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="outbox"}', values: '0.1 40 0.1x3'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="OutboxStuck", alertstate="firing"})', eval_time: 2m, exp_samples: []}

  - name: AgendaBehind fires
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="agenda"}', values: '61+60x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="AgendaBehind", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 1}]}
  - name: AgendaBehind is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="agenda"}', values: '1x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="AgendaBehind", alertstate="firing"})', eval_time: 3m, exp_samples: []}

  - name: BatchStalled fires
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="batches"}', values: '301+60x8'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BatchStalled", alertstate="firing"})', eval_time: 6m, exp_samples: [{value: 1}]}
  - name: BatchStalled is quiet
    interval: 1m
    input_series:
      # A batch's age includes its review, so one that has just been approved looks old for a moment.
      - {series: 'wonjang_queue_oldest_seconds{queue="batches"}', values: '0 0 0 0 0 3600 3660 0 0'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BatchStalled", alertstate="firing"})', eval_time: 6m, exp_samples: []}

  - name: StandingOrdersLate fires
    interval: 1m
    input_series:
      - {series: 'wonjang_standing_orders_overdue_seconds', values: '601+60x8'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StandingOrdersLate", alertstate="firing"})', eval_time: 6m, exp_samples: [{value: 1}]}
  - name: StandingOrdersLate is quiet
    interval: 1m
    input_series:
      # Many orders fall due at one instant, and take some minutes to pay.
      - {series: 'wonjang_standing_orders_overdue_seconds', values: '0 60 120 180 240 300 0 0 0'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StandingOrdersLate", alertstate="firing"})', eval_time: 6m, exp_samples: []}

  - name: StandingOrdersMissed fires
    interval: 1m
    input_series:
      # The process had counted them before its first scrape.
      - {series: 'wonjang_standing_order_runs_total{outcome="missed"}', values: '_ _ 40x3'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StandingOrdersMissed", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 1}]}
  - name: StandingOrdersMissed is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_standing_order_runs_total{outcome="missed"}', values: '40x70'}
      - {series: 'wonjang_standing_order_runs_total{outcome="short"}', values: '0+5x70'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StandingOrdersMissed", alertstate="firing"})', eval_time: 65m, exp_samples: []}

  - name: HoldsNotExpiring fires
    interval: 1m
    input_series:
      - {series: 'wonjang_hold_expiry_lag_seconds', values: '61+60x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HoldsNotExpiring", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 1}]}
  - name: HoldsNotExpiring is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_hold_expiry_lag_seconds', values: '2x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HoldsNotExpiring", alertstate="firing"})', eval_time: 3m, exp_samples: []}

  - name: ProjectionBehind fires
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_watermark_timestamp_seconds{instance="has it",partition="0"}', values: '0 60 60x7'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="ProjectionBehind", alertstate="firing"})', eval_time: 4m, exp_samples: [{value: 1}]}
  - name: ProjectionBehind is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_watermark_timestamp_seconds{instance="lost it",partition="0"}', values: '0x9'}
      - {series: 'wonjang_projection_watermark_timestamp_seconds{instance="has it",partition="0"}', values: '0+60x9'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="ProjectionBehind", alertstate="firing"})', eval_time: 4m, exp_samples: []}

  - name: BalancesFromTheLedger fires
    interval: 1m
    input_series:
      - {series: 'wonjang_balances_served_total{source="projection"}', values: '0+600x20'}
      - {series: 'wonjang_balances_served_total{source="ledger"}', values: '0+400x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BalancesFromTheLedger", alertstate="firing"})', eval_time: 15m, exp_samples: [{value: 1}]}
  - name: BalancesFromTheLedger is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_balances_served_total{source="projection"}', values: '0+900x20'}
      - {series: 'wonjang_balances_served_total{source="ledger"}', values: '0+100x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="BalancesFromTheLedger", alertstate="firing"})', eval_time: 15m, exp_samples: []}

  - name: StaleBalances fires
    interval: 1m
    input_series:
      - {series: 'wonjang_balances_served_total{source="stale"}', values: '0 0 1x3'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StaleBalances", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 1}]}
  - name: StaleBalances is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_balances_served_total{source="stale"}', values: '7x5'}
      - {series: 'wonjang_balances_served_total{source="ledger"}', values: '0+100x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="StaleBalances", alertstate="firing"})', eval_time: 3m, exp_samples: []}

  - name: LedgerWentBack fires
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_generations_total{cause="ledger_went_back"}', values: '1x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="LedgerWentBack", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 1}]}
  - name: LedgerWentBack is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_generations_total{cause="ledger_went_back"}', values: '0 1x20'}
      - {series: 'wonjang_projection_generations_total{cause="new_epoch"}', values: '0+1x21'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="LedgerWentBack", alertstate="firing"})', eval_time: 20m, exp_samples: []}

  - name: EventsLost fires
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_generations_total{cause="lost_message"}', values: '0 0 1x3'}
      - {series: 'wonjang_notification_gaps_total', values: '2x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="EventsLost", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 2}]}
  - name: EventsLost is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_generations_total{cause="lost_message"}', values: '0x70'}
      - {series: 'wonjang_projection_generations_total{cause="no_position"}', values: '0+1x70'}
      - {series: 'wonjang_notification_gaps_total', values: '2x70'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="EventsLost", alertstate="firing"})', eval_time: 65m, exp_samples: []}

  - name: TopicUnderReplicated fires
    interval: 1m
    input_series:
      - {series: 'wonjang_topic_copies_lacking{setting="replicas"}', values: '2x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="TopicUnderReplicated", alertstate="firing"})', eval_time: 18m, exp_samples: [{value: 1}]}
  - name: TopicUnderReplicated is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_topic_copies_lacking{setting="replicas"}', values: '2x5 0x15'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="TopicUnderReplicated", alertstate="firing"})', eval_time: 18m, exp_samples: []}

  - name: PrimaryChanged fires
    interval: 1m
    input_series:
      - {series: 'wonjang_promotions_total{outcome="proven"}', values: '0x4 1x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="PrimaryChanged", alertstate="firing"})', eval_time: 8m, exp_samples: [{value: 1}]}
  - name: PrimaryChanged is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_promotions_total{outcome="proven"}', values: '1x10'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="PrimaryChanged", alertstate="firing"})', eval_time: 8m, exp_samples: []}

  - name: PartitionTooLarge fires
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_partition_records{partition="0"}', values: '600000x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="PartitionTooLarge", alertstate="firing"})', eval_time: 18m, exp_samples: [{value: 1}]}
  - name: PartitionTooLarge is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_projection_partition_records{partition="0"}', values: '400000x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="PartitionTooLarge", alertstate="firing"})', eval_time: 18m, exp_samples: []}

  - name: RateLimitsNotShared fires
    interval: 1m
    input_series:
      - {series: 'wonjang_rate_limits_shared', values: '0x15'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RateLimitsNotShared", alertstate="firing"})', eval_time: 12m, exp_samples: [{value: 1}]}
  - name: RateLimitsNotShared is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_rate_limits_shared', values: '0x5 1x10'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RateLimitsNotShared", alertstate="firing"})', eval_time: 12m, exp_samples: []}

  - name: RequestsFailing fires
    interval: 1m
    input_series:
      - {series: 'wonjang_http_request_seconds_count{route="/v1/transfers",status="201"}', values: '0+1000x12'}
      - {series: 'wonjang_http_request_seconds_count{route="/v1/transfers",status="503"}', values: '0+20x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RequestsFailing", alertstate="firing"})', eval_time: 10m, exp_samples: [{value: 1}]}
  - name: RequestsFailing is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_http_request_seconds_count{route="/v1/transfers",status="201"}', values: '0+1000x12'}
      - {series: 'wonjang_http_request_seconds_count{route="/v1/transfers",status="422"}', values: '0+500x12'}
      - {series: 'wonjang_http_request_seconds_count{route="/v1/transfers",status="503"}', values: '0+1x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RequestsFailing", alertstate="firing"})', eval_time: 10m, exp_samples: []}

  - name: CommitsSlow fires
    interval: 1m
    input_series:
      - {series: 'wonjang_commit_seconds_bucket{le="0.512"}', values: '0+1000x12'}
      - {series: 'wonjang_commit_seconds_bucket{le="2.048"}', values: '0+1100x12'}
      - {series: 'wonjang_commit_seconds_bucket{le="+Inf"}', values: '0+1100x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CommitsSlow", alertstate="firing"})', eval_time: 10m, exp_samples: [{value: 1}]}
  - name: CommitsSlow is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_commit_seconds_bucket{le="0.512"}', values: '0+1000x12'}
      - {series: 'wonjang_commit_seconds_bucket{le="2.048"}', values: '0+1005x12'}
      - {series: 'wonjang_commit_seconds_bucket{le="+Inf"}', values: '0+1005x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CommitsSlow", alertstate="firing"})', eval_time: 10m, exp_samples: []}

  - name: RowsLocked fires
    interval: 1m
    input_series:
      - {series: 'wonjang_commit_lock_timeouts_total', values: '0+30x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RowsLocked", alertstate="firing"})', eval_time: 10m, exp_samples: [{value: 1}]}
  - name: RowsLocked is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_commit_lock_timeouts_total', values: '0 0 3x10'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RowsLocked", alertstate="firing"})', eval_time: 10m, exp_samples: []}

  - name: InstitutionFailing fires
    interval: 1m
    input_series:
      - {series: 'wonjang_rail_calls_total{call="payment",institution="088",outcome="settled"}', values: '0+100x12'}
      - {series: 'wonjang_rail_calls_total{call="payment",institution="088",outcome="unknown"}', values: '0+20x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="InstitutionFailing", alertstate="firing"})', eval_time: 10m, exp_samples: [{value: 1}]}
  - name: InstitutionFailing is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_rail_calls_total{call="payment",institution="088",outcome="settled"}', values: '0+100x12'}
      - {series: 'wonjang_rail_calls_total{call="payment",institution="088",outcome="rejected"}', values: '0+100x12'}
      - {series: 'wonjang_rail_calls_total{call="payment",institution="088",outcome="unknown"}', values: '0+1x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="InstitutionFailing", alertstate="firing"})', eval_time: 10m, exp_samples: []}

  - name: NotificationsLate fires
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="notifications_due"}', values: '0x15'}
      - {series: 'wonjang_notification_watermark_timestamp_seconds{partition="0"}', values: '0x15'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="NotificationsLate", alertstate="firing"})', eval_time: 12m, exp_samples: [{value: 1}]}
  - name: NotificationsLate is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds{queue="notifications_due"}', values: '20x15'}
      - {series: 'wonjang_notification_watermark_timestamp_seconds{partition="0"}', values: '0+60x15'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="NotificationsLate", alertstate="firing"})', eval_time: 12m, exp_samples: []}

  - name: JobNotSucceeding fires
    interval: 1m
    input_series:
      - {series: 'wonjang_job_last_success_timestamp_seconds{name="seal"}', values: '0x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="JobNotSucceeding", alertstate="firing"})', eval_time: 17m, exp_samples: [{value: 1}]}
  - name: JobNotSucceeding is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_job_last_success_timestamp_seconds{name="seal"}', values: '0+60x20'}
      - {series: 'wonjang_job_last_success_timestamp_seconds{name="settlement"}', values: '0x20'}
      - {series: 'wonjang_job_last_success_timestamp_seconds{name="verify"}', values: '0x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="JobNotSucceeding", alertstate="firing"})', eval_time: 17m, exp_samples: []}

  - name: PeriodNotEnding fires
    interval: 1m
    input_series:
      - {series: 'wonjang_period_overdue_seconds', values: '86400+60x10'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="PeriodNotEnding", alertstate="firing"})', eval_time: 8m, exp_samples: [{value: 1}]}
  - name: PeriodNotEnding is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_period_overdue_seconds', values: '3600+60x10'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="PeriodNotEnding", alertstate="firing"})', eval_time: 8m, exp_samples: []}

  - name: MetricAbsent fires
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds', values: '1 1 stale'}
      - {series: 'wonjang_job_last_success_timestamp_seconds', values: '1x9'}
      - {series: 'wonjang_projection_watermark_timestamp_seconds', values: '1x9'}
      - {series: 'wonjang_balances_served_total', values: '1x9'}
      - {series: 'wonjang_commit_queue_depth', values: '1x9'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="MetricAbsent", alertstate="firing"})', eval_time: 5m, exp_samples: [{value: 1}]}
  - name: MetricAbsent is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_queue_oldest_seconds', values: '1x9'}
      - {series: 'wonjang_job_last_success_timestamp_seconds', values: '1x9'}
      - {series: 'wonjang_projection_watermark_timestamp_seconds', values: '1x9'}
      - {series: 'wonjang_balances_served_total', values: '1x9'}
      - {series: 'wonjang_commit_queue_depth', values: '1x9'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="MetricAbsent", alertstate="firing"})', eval_time: 5m, exp_samples: []}

  - name: DatabaseDiskFull fires
    interval: 1m
    input_series:
      - {series: 'wonjang_database_disk_full', values: '0 0 0 1 0'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="DatabaseDiskFull", alertstate="firing"})', eval_time: 4m, exp_samples: [{value: 1}]}
  - name: DatabaseDiskFull is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_database_disk_full', values: '1 0x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="DatabaseDiskFull", alertstate="firing"})', eval_time: 4m, exp_samples: []}

  - name: CheckpointsNotCopied fires
    interval: 1m
    input_series:
      - {series: 'wonjang_checkpoint_copy_failures_total', values: '0x8 3 9'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CheckpointsNotCopied", alertstate="firing"})', eval_time: 10m, exp_samples: [{value: 1}]}
  - name: CheckpointsNotCopied is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_checkpoint_copy_failures_total', values: '0 3x9'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CheckpointsNotCopied", alertstate="firing"})', eval_time: 10m, exp_samples: []}

  - name: FileRefused fires
    interval: 1m
    input_series:
      - {series: 'wonjang_file_refused{file="keys/audit.key"}', values: '0 1x7'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="FileRefused", alertstate="firing"})', eval_time: 7m, exp_samples: [{value: 1}]}
  - name: FileRefused is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_file_refused{file="keys/audit.key"}', values: '0x4 1x3'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="FileRefused", alertstate="firing"})', eval_time: 7m, exp_samples: []}

  - name: CertificateExpiring fires
    interval: 1m
    input_series:
      - {series: 'wonjang_certificate_expiry_timestamp_seconds{file="tls.crt"}', values: '1209900x7'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CertificateExpiring", alertstate="firing"})', eval_time: 7m, exp_samples: [{value: 1}]}
  - name: CertificateExpiring is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_certificate_expiry_timestamp_seconds{file="tls.crt"}', values: '1209900x3 7776000x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CertificateExpiring", alertstate="firing"})', eval_time: 7m, exp_samples: []}

  - name: TokenKeysDiffer fires
    interval: 1m
    input_series:
      - {series: 'wonjang_other_token_keys', values: '0 1x12'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="TokenKeysDiffer", alertstate="firing"})', eval_time: 12m, exp_samples: [{value: 1}]}
  - name: TokenKeysDiffer is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_other_token_keys', values: '0 1x8 0x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="TokenKeysDiffer", alertstate="firing"})', eval_time: 12m, exp_samples: []}

  - name: OperatorTokenExpiring fires
    interval: 1m
    input_series:
      - {series: 'wonjang_operator_tokens{state="expiring"}', values: '0 1x70'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="OperatorTokenExpiring", alertstate="firing"})', eval_time: 65m, exp_samples: [{value: 1}]}
  - name: OperatorTokenExpiring is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_operator_tokens{state="expiring"}', values: '1x30 0x40'}
      - {series: 'wonjang_operator_tokens{state="valid"}', values: '3x70'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="OperatorTokenExpiring", alertstate="firing"})', eval_time: 65m, exp_samples: []}

  - name: EmergencyTokenUsed fires
    interval: 1m
    input_series:
      - {series: 'wonjang_emergency_token_requests_total', values: '0 0 2 2'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="EmergencyTokenUsed", alertstate="firing"})', eval_time: 3m, exp_samples: [{value: 1}]}
  - name: EmergencyTokenUsed is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_emergency_token_requests_total', values: '0 2x20'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="EmergencyTokenUsed", alertstate="firing"})', eval_time: 20m, exp_samples: []}

  - name: NotReady fires
    interval: 1m
    input_series:
      - {series: 'wonjang_ready', values: '1 0x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="NotReady", alertstate="firing"})', eval_time: 4m, exp_samples: [{value: 1}]}
  - name: NotReady is quiet
    interval: 1m
    input_series:
      - {series: 'wonjang_ready', values: '1 0 0 1 1'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="NotReady", alertstate="firing"})', eval_time: 4m, exp_samples: []}

  - name: InstanceDown fires
    interval: 1m
    input_series:
      - {series: 'up{job="wonjang-write"}', values: '1 0x4'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="InstanceDown", alertstate="firing"})', eval_time: 4m, exp_samples: [{value: 1}]}
  - name: InstanceDown is quiet
    interval: 1m
    input_series:
      - {series: 'up{job="wonjang-write"}', values: '1 0 1x3'}
      - {series: 'up{job="other"}', values: '0x5'}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="InstanceDown", alertstate="firing"})', eval_time: 4m, exp_samples: []}
