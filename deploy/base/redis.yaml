apiVersion: v1
kind: Service
metadata: {name: redis}
spec:
  selector: {app: redis}
  ports: [{name: redis, port: 6379, targetPort: redis}]
---
# One pod with no volume: games go on without Redis, and all that it holds comes back from the log.
apiVersion: apps/v1
kind: Deployment
metadata: {name: redis}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: redis}}
  template:
    metadata: {labels: {app: redis}}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
      containers:
        - name: main
          image: redis:8-alpine
          command: [redis-server, --bind, 0.0.0.0, --requirepass, $(REDIS_PASSWORD), --save, ""]
          # Only cached states expire, so only they are evicted.
          args: [--maxmemory, 768mb, --maxmemory-policy, volatile-lru, --port, "6379"]
          env: [{name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: inktable, key: redis-password}}}]
          ports: [{name: redis, containerPort: 6379}]
          # The liveness probe runs seldom, because with TLS Redis logs each probe as a failed handshake.
          startupProbe: {tcpSocket: {port: redis}, periodSeconds: 1, failureThreshold: 60}
          livenessProbe: {tcpSocket: {port: redis}, periodSeconds: 60}
          resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 1Gi}}
