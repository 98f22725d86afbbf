# Connect and gRPC have the same paths, so each has a host. The secret holds a certificate for both.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: inktable
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: websecure
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  ingressClassName: traefik
  tls: [{hosts: [games.example.com, grpc.games.example.com], secretName: public-tls}]
  rules:
    - host: games.example.com
      http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: gateway, port: {name: http}}}}]
    - host: grpc.games.example.com
      http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: gateway-grpc, port: {name: grpc}}}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: from-ingress}
spec:
  podSelector: {matchLabels: {app: gateway}}
  ingress:
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: traefik}}}]
      ports: [{port: 8080}, {port: 50051}]
