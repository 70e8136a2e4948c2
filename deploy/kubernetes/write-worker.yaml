# Open transfers, jobs and notifications.
apiVersion: apps/v1
kind: Deployment
metadata: {name: write-worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: write-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: write-worker}
    spec:
      containers:
        - name: service
          args: [serve, --roles=worker, --checkpoints-dir=/var/lib/wonjang/checkpoints]
          volumeMounts:
            - {name: checkpoints, mountPath: /var/lib/wonjang/checkpoints}
      volumes:
        - {name: checkpoints, persistentVolumeClaim: {claimName: checkpoints}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: write-worker}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: write-worker}
---
# The workers share it. A busy bank adds about ten files and 8 MB a day.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: checkpoints}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
