apiVersion: apps/v1
kind: Deployment
metadata: {name: redis-clients}
spec:
  template:
    spec:
      containers:
        - name: main
          env:
            - {name: REDIS_PASSWORD}
            - name: INKTABLE_REDIS_URL
              value: rediss://:$(REDIS_PASSWORD)@redis:6379/0?ssl_ca_certs=/etc/inktable/ca.crt
