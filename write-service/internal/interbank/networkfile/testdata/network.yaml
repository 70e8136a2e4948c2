# Two gateways, and one bank that can be reached through either.
default_route: primary
routes:
  primary:
    url: https://primary.example/iso20022
    secret_file: route.secret
    gateway_timeout: 5s
    call_timeout: 8s
    finality_window: 1m
    not_found: alternate
    maintenance:
      - {from: "23:50", to: "00:10"}
  backup:
    url: https://backup.example
    secret_file: route.secret
    gateway_timeout: 5s
    call_timeout: 8s
    finality_window: 2m
institutions:
  004: {alternate: backup, pool: 8}
  "299":
    name: 시험은행
    route: backup
    maintenance:
      - {from: 2027-02-06T00:00:00+09:00, to: 2027-02-06T06:00:00+09:00}
