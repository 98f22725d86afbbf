apiVersion: apps/v1
kind: Deployment
metadata: {name: redis}
spec:
  template:
    spec:
      containers:
        - name: main
          args: [
            --maxmemory, 768mb, --maxmemory-policy, volatile-lru, --port, "0", --tls-port, "6379",
            --tls-cert-file, /etc/tls/tls.crt, --tls-key-file, /etc/tls/tls.key, --tls-auth-clients, "no",
          ]
          resources: {requests: {cpu: 100m, memory: 1Gi}}
          volumeMounts: [{name: tls, mountPath: /etc/tls, readOnly: true}]
      volumes: [{name: tls, secret: {secretName: redis-tls, defaultMode: 0440}}]
