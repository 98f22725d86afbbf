# The production namespace and its secrets, from the files that ../make-secrets.sh writes here. They are apart from the
# overlay, so that whoever deploys needs none of them, and deleting the overlay keeps them and the log's volumes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: inktable
resources: [../base/namespace]
generatorOptions:
  disableNameSuffixHash: true
secretGenerator:
  - name: inktable
    files: [signing-key, other-signing-keys, nats-password, redis-password, ca.crt]
  - name: nats-tls
    files: [tls.crt=nats.crt, tls.key=nats.key, ca.crt]
  - name: redis-tls
    files: [tls.crt=redis.crt, tls.key=redis.key]
