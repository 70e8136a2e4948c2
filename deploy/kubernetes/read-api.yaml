# Balances and history.
apiVersion: apps/v1
kind: Deployment
metadata: {name: read-api}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: read-api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: read-api}
    spec:
      containers:
        - name: service
          args: [serve, --roles=api]
          ports:
            - {name: customers, containerPort: 8081}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: read-api}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: read-api}
---
apiVersion: v1
kind: Service
metadata: {name: read-api}
spec:
  selector: {app.kubernetes.io/name: read-api}
  ports: [{name: http, port: 8081, targetPort: customers}]
