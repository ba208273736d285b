global:
  scrape_interval: 5s

scrape_configs:
  - job_name: longline
    authorization:
      credentials_file: /run/secrets/longline_token
    static_configs:
      - targets: ["longline:8642"]
