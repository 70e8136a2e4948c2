# The policy of a bank that gives no --policy-file. Amounts are in minor units, so 700_00 is $700.00.
# Those of other currencies are round figures near the value of those in won.

tiers:
  standard:
    per_transfer: 100_000_000
    daily: 500_000_000
    currencies:
      USD: {per_transfer: 70_000_00, daily: 350_000_00}
      EUR: {per_transfer: 60_000_00, daily: 300_000_00}
      JPY: {per_transfer: 10_000_000, daily: 50_000_000}
      GBP: {per_transfer: 50_000_00, daily: 250_000_00}
      CNY: {per_transfer: 500_000_00, daily: 2_500_000_00}
  restricted:
    per_transfer: 1_000_000
    daily: 1_000_000
    currencies:
      USD: {per_transfer: 700_00, daily: 700_00}
      EUR: {per_transfer: 600_00, daily: 600_00}
      JPY: {per_transfer: 100_000, daily: 100_000}
      GBP: {per_transfer: 500_00, daily: 500_00}
      CNY: {per_transfer: 5_000_00, daily: 5_000_00}

review_expires_after: 1h
retry_short_orders_every: 30m

profiles:
  standard:
    requests: {burst: 50, every: 100ms}
    sign_ins: {burst: 20, every: 3s}
    rules:
      - {name: first_transfer, grade: challenge, new_recipient: true}
      - name: large_amount
        grade: challenge
        amount_from: {KRW: 1_000_000, USD: 700_00, EUR: 600_00, JPY: 100_000, GBP: 500_00, CNY: 5_000_00}
      - name: large_from_new_device
        grade: review
        amount_from: {KRW: 10_000_000, USD: 7_000_00, EUR: 6_000_00, JPY: 1_000_000, GBP: 5_000_00, CNY: 50_000_00}
        device_newer_than: 24h
      - {name: busy_customer, grade: challenge, velocity: {by: customer, transfers: 20, within: 10m}}
      - {name: busy_device, grade: review, velocity: {by: device, transfers: 200, within: 1h}}
      - {name: busy_address, grade: challenge, velocity: {by: address, transfers: 600, within: 1m}}
      - {name: altered_device, grade: challenge, signals: [rooted, emulator]}
      - {name: remote_control, grade: review, signals: [remote_control]}
      - {name: malware, grade: block, signals: [malware]}
