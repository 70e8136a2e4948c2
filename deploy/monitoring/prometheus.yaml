# Scrapes both services at their default addresses, which are also the sandbox's.
global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yaml]
scrape_configs:
  - {job_name: wonjang-write, static_configs: [{targets: ["127.0.0.1:9080"]}]}
  - {job_name: wonjang-read, static_configs: [{targets: ["127.0.0.1:9081"]}]}
