# Sign-in and transfers. Only the gateways should reach write-network.
apiVersion: apps/v1
kind: Deployment
metadata: {name: write-api}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: write-api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: write-api}
    spec:
      containers:
        - name: service
          args: [serve, --roles=api]
          ports:
            - {name: customers, containerPort: 8080}
            - {name: network, containerPort: 8083}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: write-api}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: write-api}
---
apiVersion: v1
kind: Service
metadata: {name: write-api}
spec:
  selector: {app.kubernetes.io/name: write-api}
  ports: [{name: http, port: 8080, targetPort: customers}]
---
apiVersion: v1
kind: Service
metadata: {name: write-network}
spec:
  selector: {app.kubernetes.io/name: write-api}
  ports: [{name: http, port: 8083, targetPort: network}]
