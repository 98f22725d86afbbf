apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployments.yaml, services.yaml, nats.yaml, redis.yaml, network-policies.yaml]
labels:
  - pairs: {app.kubernetes.io/part-of: inktable}
    includeTemplates: true
configMapGenerator:
  - name: settings
    literals:
      - INKTABLE_HOST=0.0.0.0
      - INKTABLE_PORT=8080
      - INKTABLE_GRPC_PORT=50051
      - INKTABLE_METRICS_PORT=9090
      - INKTABLE_BLOCKLIST=/etc/blocklist/blocklist.txt
      # The same as NATS_MAX_STORE in nats.yaml.
      - INKTABLE_NATS_MAX_STORE=1GB
  - name: nats
    files: [nats.conf]
  - name: blocklist
    files: [blocklist/blocklist.txt]
    # The services follow the file, so a change need not restart them.
    options: {disableNameSuffixHash: true}
patches:
  - path: every-service.yaml
    target: {kind: Deployment, labelSelector: role=service}
  - path: redis-clients.yaml
    target: {kind: Deployment, name: lobby|rules|scoring|tournament}
  - path: hardening.yaml
    target: {kind: Deployment|StatefulSet}
