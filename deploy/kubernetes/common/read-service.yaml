apiVersion: apps/v1
kind: Deployment
metadata: {name: read-service}
spec:
  template:
    spec:
      containers:
        - name: service
          image: wonjang/read-service
          envFrom:
            - configMapRef: {name: read-service}
            - secretRef: {name: read-service}
          ports:
            - {name: metrics, containerPort: 9081}
      volumes:
        - name: keys
          secret:
            secretName: keys
            defaultMode: 0440
            items: [{key: token-public.pem, path: token-public.pem}] # and no secret one
