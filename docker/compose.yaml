# LONGLINE_TOKEN=... docker compose -f docker/compose.yaml up
name: longline

services:
  longline:
    build: {context: .., dockerfile: docker/Dockerfile}
    environment:
      LONGLINE_TOKEN: ${LONGLINE_TOKEN:?set LONGLINE_TOKEN to a secret of your choice}
    ports: ["8642:8642"]
    volumes: ["state:/state"]
    mem_limit: 2g
    stop_grace_period: 1m  # time to finish requests and save
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes: ["./prometheus.yaml:/etc/prometheus/prometheus.yml:ro"]
    secrets: [longline_token]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_ADMIN_PASSWORD: ${LONGLINE_TOKEN}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/longline.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/longline.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/longline.yaml:ro
      - ./grafana/dashboard.json:/etc/dashboards/longline.json:ro
    restart: unless-stopped

secrets:
  longline_token: {environment: LONGLINE_TOKEN}

volumes:
  state:
