apiVersion: apps/v1
kind: Deployment
metadata: {name: write-service}
spec:
  template:
    spec:
      containers:
        - name: service
          image: wonjang/write-service
          envFrom:
            - configMapRef: {name: write-service}
            - secretRef: {name: write-service}
          ports:
            - {name: metrics, containerPort: 9080}
      volumes:
        - name: keys
          secret:
            secretName: keys
            defaultMode: 0440
