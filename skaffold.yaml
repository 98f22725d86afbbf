apiVersion: skaffold/v4beta13
kind: Config
metadata:
  name: inktable
build:
  artifacts:
    - image: inktable
      docker:
        dockerfile: deploy/Dockerfile
  tagPolicy:
    inputDigest: {}
deploy:
  kubectl: {}
  # A service exits until NATS answers, and NATS restarts one node at a time.
  tolerateFailuresUntilDeadline: true
  statusCheckDeadlineSeconds: 900
profiles:
  - name: dev
    activation:
      - command: dev
    manifests:
      kustomize:
        paths: [deploy/overlays/dev]
    portForward:
      - {resourceType: service, resourceName: gateway, namespace: inktable-dev, port: 8080, localPort: 8080}
      - {resourceType: service, resourceName: gateway-grpc, namespace: inktable-dev, port: 50051, localPort: 50051}
  - name: production
    manifests:
      kustomize:
        paths: [deploy/overlays/production]
