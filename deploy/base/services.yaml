apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  selector: {app: gateway}
  ports: [{name: http, port: 8080, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata: {name: gateway-grpc}
spec:
  selector: {app: gateway}
  ports: [{name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}]
---
# A caller connects to each address behind these names and watches its gRPC health, which is quicker than DNS.
apiVersion: v1
kind: Service
metadata: {name: lobby}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: lobby}
  ports: [{name: grpc, port: 50051, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata: {name: rules}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: rules}
  ports: [{name: grpc, port: 50051, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata: {name: scoring}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: scoring}
  ports: [{name: grpc, port: 50051, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata: {name: tournament}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: tournament}
  ports: [{name: grpc, port: 50051, targetPort: grpc}]
