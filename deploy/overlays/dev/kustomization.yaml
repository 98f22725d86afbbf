# For a cluster on your own machine: one NATS node, no TLS, no ingress, and secrets that are not secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: inktable-dev
resources: [../../base, ../../base/namespace]
configMapGenerator:
  - name: settings
    behavior: merge
    literals: [INKTABLE_LOG_LEVEL=debug]
secretGenerator:
  - name: inktable
    literals:
      - signing-key=for-development-only-and-known-to-everyone
      - other-signing-keys=
      - nats-password=for-development-only
      - redis-password=for-development-only
patches:
  - target: {kind: Deployment, labelSelector: role=service}
    patch: |
      - {op: remove, path: /spec/minReadySeconds}
