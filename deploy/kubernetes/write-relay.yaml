# One publishes the outbox, and the other stands by.
apiVersion: apps/v1
kind: Deployment
metadata: {name: write-relay}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: write-relay}
  template:
    metadata:
      labels: {app.kubernetes.io/name: write-relay}
    spec:
      containers:
        - name: service
          args: [serve, --roles=relay]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: write-relay}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: write-relay}
