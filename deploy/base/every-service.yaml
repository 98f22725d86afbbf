apiVersion: apps/v1
kind: Deployment
metadata: {name: every-service}
spec:
  replicas: 2
  # This is longer than DNS is cached, so that callers find a new replica before the last old one goes.
  minReadySeconds: 35
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template:
    metadata:
      labels: {role: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      securityContext: {runAsUser: 10001, runAsGroup: 10001}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {role: service}}
          matchLabelKeys: [app, pod-template-hash]
      containers:
        - name: main
          image: inktable
          imagePullPolicy: IfNotPresent
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - {name: INKTABLE_SIGNING_KEY, valueFrom: {secretKeyRef: {name: inktable, key: signing-key}}}
            - {name: INKTABLE_OTHER_SIGNING_KEYS, valueFrom: {secretKeyRef: {name: inktable, key: other-signing-keys}}}
            - {name: NATS_PASSWORD, valueFrom: {secretKeyRef: {name: inktable, key: nats-password}}}
            - {name: INKTABLE_NATS_URL, value: "nats://inktable:$(NATS_PASSWORD)@nats-0.nats:4222"}
          ports:
            - {name: http, containerPort: 8080}
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9090}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 90}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5}
          # This probe takes longer to fail than a NATS election lasts. An election would otherwise take every gateway
          # out at once.
          readinessProbe:
            {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 3, failureThreshold: 4}
          # The ingress needs a moment to stop sending new connections here.
          lifecycle: {preStop: {sleep: {seconds: 5}}}
          # A CPU limit would only add pauses: a process can use about one core.
          resources: {requests: {cpu: 50m, memory: 128Mi}, limits: {memory: 1Gi}}
          volumeMounts: [{name: tmp, mountPath: /tmp}, {name: blocklist, mountPath: /etc/blocklist, readOnly: true}]
      volumes: [{name: tmp, emptyDir: {sizeLimit: 256Mi}}, {name: blocklist, configMap: {name: blocklist}}]
