# Apply ../../secrets first: it makes the namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: inktable
resources: [../../base, ingress.yaml, autoscaling.yaml, disruption-budgets.yaml]
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - INKTABLE_PUBLIC_URL=https://games.example.com
      # The network that the ingress controller's pods are in.
      - INKTABLE_TRUSTED_PROXIES=10.0.0.0/8
      # Whoever chooses their own opponents can arrange to win.
      - INKTABLE_RATED_GAMES=seated
      - INKTABLE_STREAM_REPLICAS=3
      # The same as NATS_MAX_STORE in nats.yaml.
      - INKTABLE_NATS_MAX_STORE=40GB
      # This cannot be changed once there is a log.
      - INKTABLE_GAME_STREAMS=4
      - INKTABLE_INK_STREAMS=4
      - INKTABLE_NATS_CA_FILE=/etc/inktable/ca.crt
  - name: nats
    behavior: merge
    files: [cluster.conf]
patches:
  - path: nats.yaml
  - path: redis.yaml
  - path: every-service.yaml
    target: {kind: Deployment, labelSelector: role=service}
  - path: redis-clients.yaml
    target: {kind: Deployment, name: lobby|rules|scoring|tournament}
  - path: autoscaled.yaml
    target: {kind: Deployment, name: gateway|rules|lobby|timer|bots}
  - target: {kind: Service, name: gateway-grpc}
    patch: |
      - {op: add, path: /metadata/annotations, value: {traefik.ingress.kubernetes.io/service.serversscheme: h2c}}
