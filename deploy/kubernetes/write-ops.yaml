# The operator API and the console. Keep its Service off the internet.
apiVersion: apps/v1
kind: Deployment
metadata: {name: write-ops}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: write-ops}
  template:
    metadata:
      labels: {app.kubernetes.io/name: write-ops}
    spec:
      containers:
        - name: service
          args: [serve, --roles=ops]
          ports:
            - {name: operators, containerPort: 8082}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: write-ops}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: write-ops}
---
apiVersion: v1
kind: Service
metadata: {name: write-ops}
spec:
  selector: {app.kubernetes.io/name: write-ops}
  ports: [{name: http, port: 8082, targetPort: operators}]
