apiVersion: 1
providers:
  - {name: Inktable, type: file, options: {path: /etc/dashboards}}
