apiVersion: apps/v1
kind: Deployment
metadata: {name: every-service}
spec:
  template:
    spec:
      containers:
        - name: main
          env:
            # Kustomize puts a patch's variables first, and $(NAME) sees only those before it.
            - {name: NATS_PASSWORD}
            - name: INKTABLE_NATS_URL
              value: "tls://inktable:$(NATS_PASSWORD)@nats-0.nats:4222,\
                tls://inktable:$(NATS_PASSWORD)@nats-1.nats:4222,\
                tls://inktable:$(NATS_PASSWORD)@nats-2.nats:4222"
          resources: {requests: {cpu: 100m, memory: 256Mi}}
          volumeMounts: [{name: ca, mountPath: /etc/inktable, readOnly: true}]
      volumes: [{name: ca, secret: {secretName: inktable, items: [{key: ca.crt, path: ca.crt}]}}]
