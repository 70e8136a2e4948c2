# The policy of a bank that gives no --policy-file. Amounts are in minor units.

tiers:
  standard: {per_transfer: 100_000_000, daily: 500_000_000}
  restricted: {per_transfer: 1_000_000, daily: 1_000_000}

review_expires_after: 1h

profiles:
  standard:
    requests: {burst: 50, every: 100ms}
    sign_ins: {burst: 20, every: 3s}
    rules:
      - {name: first_transfer, grade: challenge, new_recipient: true}
      - {name: large_amount, grade: challenge, amount_from: 1_000_000}
      - {name: large_from_new_device, grade: review, amount_from: 10_000_000, device_newer_than: 24h}
      - {name: busy_customer, grade: challenge, velocity: {by: customer, transfers: 20, within: 10m}}
      - {name: busy_device, grade: review, velocity: {by: device, transfers: 200, within: 1h}}
      - {name: busy_address, grade: challenge, velocity: {by: address, transfers: 600, within: 1m}}
      - {name: altered_device, grade: challenge, signals: [rooted, emulator]}
      - {name: remote_control, grade: review, signals: [remote_control]}
      - {name: malware, grade: block, signals: [malware]}
