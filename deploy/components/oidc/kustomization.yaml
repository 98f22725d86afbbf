# Lets gateways fetch an OpenID Connect issuer's keys. An overlay opts in with `components: [../../components/oidc]`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network-policy.yaml]
