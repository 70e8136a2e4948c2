# What "Try it out" starts with, by operation. A $name is something of the test customer's, which deploy/sandbox/samples.go makes.
# An example that ends something has a thing of its own to end. An Idempotency-Key gets one by itself.
createChallenge:
  body: {device_id: $device_id}
createSession:
  body: {device_id: $device_id, challenge: $challenge, signature: $challenge_signature}
createTransfer: &transfer
  body:
    source_account_id: $account_id
    destination: &friend {bank_code: $bank_code, account_number: $friend_account_number}
    amount: 30000
    currency: KRW
    memo: Lunch
createQuote: *transfer
getTransfer: &posted {id: $transfer_id}
cancelTransfer: {id: $delayed_transfer_id}
releaseTransfer: {id: $escrow_transfer_id}
openClaim:
  id: $transfer_id
  body: {reason: I chose the wrong person.}
createStandingOrder:
  body:
    source_account_id: $account_id
    destination: *friend
    amount: 50000
    currency: KRW
    memo: Rent
    starts_at: $next_week
    rrule: FREQ=MONTHLY;BYMONTHDAY=25
getStandingOrder: &order {id: $standing_order_id}
listStandingOrderRuns: *order
skipStandingOrder:
  id: $standing_order_id
  body: {}
pauseStandingOrder: &pausable {id: $standing_order_id_to_pause}
resumeStandingOrder: *pausable
cancelStandingOrder: {id: $standing_order_id_to_cancel}
createBatch:
  body:
    source_account_id: $account_id
    currency: KRW
    total: 3000
    items:
      - {destination: *friend, amount: 1000, memo: Bonus}
      - {destination: {bank_code: "088", account_number: 110-123-456789}, amount: 2000}
previewBatch:
  body: |
    성명,입금은행,입금계좌번호,이체금액
    김하나,국민은행,012345-67-890123,2500
    이두리,신한,110-123-456789,1800
getBatch: &batch {id: $batch_id}
listBatchItems: *batch
cancelBatch: *batch
getClaim: {id: $claim_id}
answerClaim:
  id: $claim_id
  body: {agree: false}
openPot:
  body: {name: Holiday, currency: KRW}
renameAccount:
  id: $account_id
  body: {name: Everyday}
closePot: {id: $pot_account_id}
listAccountHolds: &account {id: $account_id}
grantDelegation:
  id: $account_id
  body: {customer_id: $friend_customer_id, access: send, daily_cap: 50000}
listDelegations: *account
revokeDelegation: {id: $account_id, delegation_id: $delegation_id}
addDevice:
  Device-Signature: $new_device_signature
  body: {public_key_pem: $new_device_key, label: Tablet}
revokeDevice: {id: $lost_device_id, Device-Signature: $revocation_signature}
addStepUpKey:
  Device-Signature: $step_up_key_signature
  body: {step_up_public_key_pem: $step_up_key}
checkRecipient:
  body: *friend
lowerLimits:
  body: {per_transfer: 5000000}
getCurrencyLimits: {currency: USD}
lowerCurrencyLimits:
  currency: USD
  body: {per_transfer: 10000}

getBalance: *account
listTransactions: *account
getStatement: *account
getReceipt: *posted
