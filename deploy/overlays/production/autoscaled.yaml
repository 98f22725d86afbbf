apiVersion: apps/v1
kind: Deployment
metadata: {name: autoscaled}
spec:
  # The count is left unset, or each deploy would undo the autoscaler's choice.
  replicas: null
  template:
    spec:
      containers:
        - name: main
          resources: {requests: {cpu: 500m, memory: 512Mi}}
