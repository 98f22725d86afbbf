apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: oidc-issuer
  labels: {app.kubernetes.io/part-of: inktable}
spec:
  podSelector: {matchLabels: {app: gateway}}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{port: 443}]
