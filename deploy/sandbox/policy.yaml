# The sandbox's --policy-file, over the write service's default policy. It is
# written once, so you can edit it, and then stop and start the write service.

profiles:
  # The default rules, with thresholds that no load test reaches.
  trusted:
    requests: {burst: 1_000_000, every: 1us}
    sign_ins: {burst: 1_000_000, every: 1us}
    unsigned_delegations: true
    frequent_orders: true
    rules:
      - {name: first_transfer, grade: challenge, new_recipient: true, amount_from: 10_000_000_000_000_000}
      - {name: large_amount, grade: challenge, amount_from: 10_000_000_000_000_000}
      - {name: large_from_new_device, grade: review, amount_from: 10_000_000_000_000_000, device_newer_than: 24h}
      - {name: busy_customer, grade: challenge, velocity: {by: customer, transfers: 60_000_000, within: 10m}}
      - {name: busy_device, grade: review, velocity: {by: device, transfers: 360_000_000, within: 1h}}
      - {name: busy_address, grade: challenge, velocity: {by: address, transfers: 6_000_000, within: 1m}}
      - {name: altered_device, grade: challenge, signals: [rooted, emulator]}
      - {name: remote_control, grade: review, signals: [remote_control]}
      - {name: malware, grade: block, signals: [malware]}
