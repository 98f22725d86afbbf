apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nats}
spec:
  replicas: 3
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: nats}}}
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: nats}}}
      containers:
        - name: main
          command: [nats-server, --name, $(POD_NAME), --config, /etc/nats/cluster.conf]
          env:
            - {name: NATS_MAX_STORE, value: 40GB}
            - {name: GOMEMLIMIT, value: 3GiB}
          # An election must restart nothing. A clustered node whose disk fills turns JetStream off, which this finds.
          livenessProbe: {httpGet: {path: "/healthz?js-enabled-only=true"}, periodSeconds: 30}
          resources: {requests: {cpu: 500m, memory: 4Gi}, limits: {memory: 4Gi}}
          volumeMounts: [{name: tls, mountPath: /etc/tls, readOnly: true}]
      volumes: [{name: tls, secret: {secretName: nats-tls, defaultMode: 0440}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
