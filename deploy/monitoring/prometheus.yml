# For compose.yaml, where a service's name has an address for each replica.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: inktable
    dns_sd_configs:
      - names: [gateway, lobby, rules, timer, scoring, tournament, bots]
        type: A
        port: 9090
