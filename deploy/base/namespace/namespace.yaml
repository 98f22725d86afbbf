apiVersion: v1
kind: Namespace
metadata:
  name: inktable
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
