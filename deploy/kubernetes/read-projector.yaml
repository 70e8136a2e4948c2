# They share the partitions, so more of them than partitions only stand by.
apiVersion: apps/v1
kind: Deployment
metadata: {name: read-projector}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: read-projector}
  template:
    metadata:
      labels: {app.kubernetes.io/name: read-projector}
    spec:
      containers:
        - name: service
          args: [serve, --roles=projector]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: read-projector}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: read-projector}
