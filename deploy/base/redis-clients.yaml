apiVersion: apps/v1
kind: Deployment
metadata: {name: redis-clients}
spec:
  template:
    metadata: {labels: {redis-client: "true"}}
    spec:
      containers:
        - name: main
          env:
            - {name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: inktable, key: redis-password}}}
            - {name: INKTABLE_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379/0"}
