# sqlc turns each service's named queries into Go, and checks them against schema.sql.
# Run `make queries` after changing a query, or `make generate` after adding a migration.
version: "2"

sql:
  - engine: postgresql
    schema: schema.sql
    queries: ../write-service/internal/store/queries
    gen:
      go:
        <<: &options
          package: queries
          sql_package: pgx/v5
          omit_unused_structs: true
          emit_pointers_for_null_types: true
          emit_empty_slices: true
          query_parameter_limit: 2 # more than this are passed by name, in a struct
          initialisms: [id, uetr]
        out: ../write-service/internal/store/queries
        overrides: # the types that only this service has
          - {column: approvals.access, go_type: {import: github.com/wonjang/wonjang/write-service/internal/domain/approval, type: Access, pointer: true}}
          - {column: device_details.step_up_key, go_type: github.com/wonjang/wonjang/write-service/internal/domain/customer.DeviceKey}
          - {column: devices.public_key, go_type: github.com/wonjang/wonjang/write-service/internal/domain/customer.DeviceKey}
          - {column: "*.mode", go_type: github.com/wonjang/wonjang/write-service/internal/domain/mode.Mode}

  - engine: postgresql
    schema: schema.sql
    queries: ../read-service/internal/store/queries
    gen:
      go:
        <<: *options
        out: ../read-service/internal/store/queries

# The first rule for a column wins, and any rule for a column wins over one for its type.
overrides:
  go:
    rename: {ids: IDs, row_ids: RowIDs, account_ids: AccountIDs}
    overrides:
      - {column: accounts.id, go_type: github.com/wonjang/wonjang/shared/id.Account}
      - {column: "*.*account_id", go_type: github.com/wonjang/wonjang/shared/id.Account}
      - {column: settlement_days.clearing_id, go_type: github.com/wonjang/wonjang/shared/id.Account}
      - {column: customers.account_ids, go_type: {import: github.com/wonjang/wonjang/shared/id, type: Account, slice: true}}
      - {column: approvals.id, go_type: github.com/wonjang/wonjang/shared/id.Approval}
      - {column: "*.approval_id", go_type: github.com/wonjang/wonjang/shared/id.Approval}
      - {column: batches.id, go_type: github.com/wonjang/wonjang/shared/id.Batch}
      - {column: "*.batch_id", go_type: github.com/wonjang/wonjang/shared/id.Batch}
      - {column: breaks.id, go_type: github.com/wonjang/wonjang/shared/id.Break}
      - {column: "*.break_id", go_type: github.com/wonjang/wonjang/shared/id.Break}
      - {column: claims.id, go_type: github.com/wonjang/wonjang/shared/id.Claim}
      - {column: customers.id, go_type: github.com/wonjang/wonjang/shared/id.Customer}
      - {column: "*.customer_id", go_type: github.com/wonjang/wonjang/shared/id.Customer}
      - {column: "*.owner_id", go_type: github.com/wonjang/wonjang/shared/id.Customer}
      - {column: "*.recipient_id", go_type: github.com/wonjang/wonjang/shared/id.Customer}
      - {column: "*.delegate_id", go_type: github.com/wonjang/wonjang/shared/id.Customer}
      - {column: "*.claimant_id", go_type: github.com/wonjang/wonjang/shared/id.Customer}
      - {column: delegations.id, go_type: github.com/wonjang/wonjang/shared/id.Delegation}
      - {column: "*.delegation_id", go_type: github.com/wonjang/wonjang/shared/id.Delegation}
      - {column: devices.id, go_type: github.com/wonjang/wonjang/shared/id.Device}
      - {column: "*.device_id", go_type: github.com/wonjang/wonjang/shared/id.Device}
      - {column: devices.enrolled_by, go_type: github.com/wonjang/wonjang/shared/id.Device}
      - {column: audit_events.id, go_type: github.com/wonjang/wonjang/shared/id.Event}
      - {column: imports.id, go_type: github.com/wonjang/wonjang/shared/id.Import}
      - {column: "*.import_id", go_type: github.com/wonjang/wonjang/shared/id.Import}
      - {column: holds.id, go_type: github.com/wonjang/wonjang/shared/id.Hold}
      - {column: "*.hold_id", go_type: github.com/wonjang/wonjang/shared/id.Hold}
      - {column: open_items.id, go_type: github.com/wonjang/wonjang/shared/id.OpenItem}
      - {column: "*.open_item_id", go_type: github.com/wonjang/wonjang/shared/id.OpenItem}
      - {column: operating_mode.set_by, go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: operators.id, go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: "*.operator_id", go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: approvals.requested_by, go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: approvals.decided_by, go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: reviews.decided_by, go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: breaks.confirmed_by, go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: statements.uploaded_by, go_type: github.com/wonjang/wonjang/shared/id.Operator}
      - {column: reviews.id, go_type: github.com/wonjang/wonjang/shared/id.Review}
      - {column: services.id, go_type: github.com/wonjang/wonjang/shared/id.BackEnd}
      - {column: "*.service_id", go_type: github.com/wonjang/wonjang/shared/id.BackEnd}
      - {column: service_keys.id, go_type: github.com/wonjang/wonjang/shared/id.BackEndKey}
      - {column: service_tokens.key_id, go_type: github.com/wonjang/wonjang/shared/id.BackEndKey}
      - {column: sessions.id, go_type: github.com/wonjang/wonjang/shared/id.Session}
      - {column: standing_orders.id, go_type: github.com/wonjang/wonjang/shared/id.StandingOrder}
      - {column: "*.standing_order_id", go_type: github.com/wonjang/wonjang/shared/id.StandingOrder}
      - {column: statements.id, go_type: github.com/wonjang/wonjang/shared/id.Statement}
      - {column: "*.statement_id", go_type: github.com/wonjang/wonjang/shared/id.Statement}
      - {column: ledger_transactions.id, go_type: github.com/wonjang/wonjang/shared/id.Transaction}
      - {column: ledger_transactions.reverses, go_type: github.com/wonjang/wonjang/shared/id.Transaction}
      - {column: "*.transaction_id", go_type: github.com/wonjang/wonjang/shared/id.Transaction}
      - {column: vouchers.id, go_type: github.com/wonjang/wonjang/shared/id.Transaction}
      - {column: transfers.id, go_type: github.com/wonjang/wonjang/shared/id.Transfer}
      - {column: "*.*transfer_id", go_type: github.com/wonjang/wonjang/shared/id.Transfer}
      - {column: verifications.id, go_type: github.com/wonjang/wonjang/shared/id.Verification}

      - {column: "*.*amount", go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: "*.*fee", go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: "*.*_limit", go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: accounts.ledger_balance, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: ledger_entries.balance_after, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: delegations.daily_cap, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: open_items.outstanding, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: open_items.written_off, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: breaks.ours, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: breaks.theirs, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: settlement_positions.sent, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: settlement_positions.received, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: settlement_positions.returned, go_type: github.com/wonjang/wonjang/shared/money.Amount}
      - {column: "*.currency", go_type: github.com/wonjang/wonjang/shared/money.Currency}

      # A UUID of no known kind can be assigned to and from every kind of id. In it, and in a
      # time, NULL is read as the zero value; see postgres.ForQueries. sqlc knows some types by two names.
      - {db_type: uuid, go_type: {type: "[16]byte"}}
      - {db_type: uuid, go_type: {type: "[16]byte"}, nullable: true}
      - {db_type: timestamptz, go_type: time.Time}
      - {db_type: timestamptz, go_type: time.Time, nullable: true}
      - {db_type: pg_catalog.timestamptz, go_type: time.Time}
      - {db_type: pg_catalog.timestamptz, go_type: time.Time, nullable: true}
      - {db_type: date, go_type: time.Time}
      - {db_type: date, go_type: time.Time, nullable: true}
      - {db_type: interval, go_type: time.Duration}
      - {db_type: interval, go_type: {import: time, type: Duration, pointer: true}, nullable: true}
      - {db_type: pg_catalog.interval, go_type: time.Duration}
      - {db_type: pg_catalog.interval, go_type: {import: time, type: Duration, pointer: true}, nullable: true}
      - {db_type: pg_catalog.int4, go_type: int}
      - {db_type: pg_catalog.int4, go_type: {type: int, pointer: true}, nullable: true}
      - {db_type: integer, go_type: int}
      - {db_type: integer, go_type: {type: int, pointer: true}, nullable: true}
      - {db_type: xid8, go_type: uint64}
      - {db_type: xid8, go_type: {type: uint64, pointer: true}, nullable: true}
