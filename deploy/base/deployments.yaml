# What differs between the services. every-service.yaml has the rest.
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway, labels: {role: service}}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      containers:
        - name: main
          command: [inktable, service, gateway]
          env:
            - {name: INKTABLE_LOBBY_ADDRESS, value: "lobby:50051"}
            - {name: INKTABLE_RULES_ADDRESS, value: "rules:50051"}
            - {name: INKTABLE_SCORING_ADDRESS, value: "scoring:50051"}
            - {name: INKTABLE_TOURNAMENT_ADDRESS, value: "tournament:50051"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: lobby, labels: {role: service}}
spec:
  selector: {matchLabels: {app: lobby}}
  template:
    metadata: {labels: {app: lobby}}
    spec:
      containers:
        - name: main
          command: [inktable, service, lobby]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rules, labels: {role: service}}
spec:
  selector: {matchLabels: {app: rules}}
  template:
    metadata: {labels: {app: rules}}
    spec:
      containers:
        - name: main
          command: [inktable, service, rules]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: timer, labels: {role: service}}
spec:
  selector: {matchLabels: {app: timer}}
  template:
    metadata: {labels: {app: timer}}
    spec:
      containers:
        - name: main
          command: [inktable, service, timer]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: scoring, labels: {role: service}}
spec:
  selector: {matchLabels: {app: scoring}}
  template:
    metadata: {labels: {app: scoring}}
    spec:
      containers:
        - name: main
          command: [inktable, service, scoring]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tournament, labels: {role: service}}
spec:
  selector: {matchLabels: {app: tournament}}
  template:
    metadata: {labels: {app: tournament}}
    spec:
      containers:
        - name: main
          command: [inktable, service, tournament]
          env:
            - {name: INKTABLE_LOBBY_ADDRESS, value: "lobby:50051"}
            - {name: INKTABLE_RULES_ADDRESS, value: "rules:50051"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: bots, labels: {role: service}}
spec:
  selector: {matchLabels: {app: bots}}
  template:
    metadata: {labels: {app: bots}}
    spec:
      containers:
        - name: main
          command: [inktable, service, bots]
          env:
            - {name: INKTABLE_GATEWAY_ADDRESS, value: "gateway-grpc:50051"}
