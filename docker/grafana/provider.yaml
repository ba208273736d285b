apiVersion: 1
providers:
  - {name: longline, type: file, options: {path: /etc/dashboards}}
